// Reads an instrumentation map from an ELF executable, shared library or object file, or from YAML.
#pragma once

#include <filesystem>
#include <vector>

#include "model/sled.h"
#include "read/xray/log_bytes.h"
#include "symbols/elf_file.h"

namespace xraykit {

struct SledMap {
  enum class Source : uint8_t { kLinked, kObject, kYaml };

  Source source = Source::kLinked;
  std::vector<Sled> sleds;  // In the section's order.
};

bool is_elf(const std::filesystem::path& path);

SledMap read_sled_map(const std::filesystem::path& path);
SledMap read_elf_sleds(const ElfFile& file);
SledMap read_yaml_sleds(const LogBytes& file);

}  // namespace xraykit
