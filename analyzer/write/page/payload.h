// How data reaches the page's script. A page on file:// may load scripts, but fetch nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/json_writer.h"

namespace xraykit {

// Rows of numbers, stored as a JSON object of arrays, which packs well and parses fast. A column of functions
// or of moments holds the steps between them, and web/payload.js adds those up.
class Columns {
 public:
  Columns(std::initializer_list<std::string_view> names);

  void add_row(std::initializer_list<uint64_t> numbers);
  JsonText json() const;

 private:
  std::vector<std::string_view> names_;
  std::vector<std::vector<uint64_t>> cells_;
};

// A statement that hands `json` to web/payload.js. It travels as base64 of gzip, so nothing in it can be
// taken for markup. `key` must be safe in a URL as it stands.
std::string delivery_script(std::string_view key, const JsonText& json);

}  // namespace xraykit
