// Keeps what `xraykit cc` would otherwise work out on every call. All of it can be made again.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "support/words.h"

namespace xraykit {

// The file `name` that belongs to `key`. If there is none yet, `make` writes it at the path it is given,
// in a scratch folder of its own, while other processes that want the same file wait.
std::filesystem::path cached_file(const Words& key, std::string_view name,
                                  const std::function<void(const std::filesystem::path&)>& make);

// Part of a key: changes when the file does.
std::string file_stamp(const std::filesystem::path& file);

}  // namespace xraykit
