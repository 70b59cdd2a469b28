// How data reaches the page's script. A page on file:// may load scripts, but fetch nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace xraykit {

// Rows of numbers, stored as a JSON object of arrays, which packs well and parses fast.
class Columns {
 public:
  Columns(std::initializer_list<std::string_view> names) : names_(names), cells_(names.size()) {}

  void add_row(std::initializer_list<uint64_t> numbers);
  std::string json() const;

 private:
  std::vector<std::string_view> names_;
  std::vector<std::string> cells_;
};

// `[a,b,...]`, where to_json(item) gives each element.
template <typename Items, typename ToJson>
std::string json_array(const Items& items, ToJson to_json) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() > 1 ? "," : "").append(to_json(item));
  return text += ']';
}

// A statement that hands `json` to web/payload.js. It travels as base64 of gzip, so nothing in it can be
// taken for markup. `key` must be safe in a URL as it stands.
std::string delivery_script(std::string_view key, std::string_view json);

}  // namespace xraykit
