// How data reaches the page's script. A page on file:// may load scripts, but fetch nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/json_writer.h"

namespace xraykit {

// Rows of numbers, stored as a JSON object of arrays, which packs well and parses fast.
class Columns {
 public:
  Columns(std::initializer_list<std::string_view> names);

  void add_row(std::initializer_list<uint64_t> numbers);
  // Uses the rows up.
  JsonText json();

 private:
  std::vector<std::string_view> names_;
  std::vector<JsonWriter> cells_;
};

// A statement that hands `json` to web/payload.js. It travels as base64 of gzip, so nothing in it can be
// taken for markup. `key` must be safe in a URL as it stands.
std::string delivery_script(std::string_view key, const JsonText& json);

}  // namespace xraykit
