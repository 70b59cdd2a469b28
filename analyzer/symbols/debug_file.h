// Finds separate debug files where debuggers look for them, on this machine only.
#pragma once

#include <optional>
#include <string>

#include "symbols/elf_file.h"

namespace xraykit {

// Under .build-id/ in the folders of XRAYKIT_DEBUG_PATH and in /usr/lib/debug.
std::optional<ElfFile> debug_file_by_build_id(const std::string& build_id);

// The file that the binary's .gnu_debuglink names, if it belongs to this very build.
std::optional<ElfFile> debug_file_by_link(const ElfFile& binary);

}  // namespace xraykit
