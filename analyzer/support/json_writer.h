// Writes JSON as it goes, and places the commas, quotes and brackets.
//
// A run has functions, paths and spans by the million, and a tree of nlohmann::json values would hold them
// all in memory at once. Small documents do use that library.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "support/output.h"

namespace xraykit {

// A value that has been written already.
struct JsonText {
  std::string text;
};

class JsonWriter {
 public:
  enum class Layout : uint8_t { kOneLine, kLineForEach };

  JsonWriter() = default;
  explicit JsonWriter(Output& out) : out_(&out) {}

  void value(std::string_view text);
  void value(const JsonText& json) { next() += json.text; }
  void value(uint64_t number);
  void value(std::same_as<bool> auto flag) { next() += flag ? "true" : "false"; }

  void begin_object() { open('{'); }
  void end_object() { close('}'); }
  void begin_array() { open('['); }
  void end_array() { close(']'); }

  // Keys are ours, so they are not escaped.
  JsonWriter& key(std::string_view name);

  // Takes keys and values in turn.
  void members() {}
  void members(std::string_view name, const auto& content, const auto&... more) {
    key(name).value(content);
    members(more...);
  }

  void object(const auto&... keys_and_values) {
    begin_object();
    members(keys_and_values...);
    end_object();
  }

  // `write_item` writes one value.
  void array(const auto& items, auto write_item, Layout layout = Layout::kLineForEach) {
    begin_array();
    for (const auto& item : items) {
      if (layout == Layout::kLineForEach) break_line();
      write_item(item);
    }
    end_array();
  }

  void numbers(std::initializer_list<uint64_t> row);
  void break_line();

  // The first is for a writer without an Output. The second ends the line, and passes on what is left.
  JsonText take() && { return {std::move(text_)}; }
  void finish();

 private:
  // Where the next value goes, after a comma if one is due.
  std::string& next();
  void open(char bracket);
  void close(char bracket);

  Output* out_ = nullptr;
  std::string text_;
  bool follows_value_ = false;
};

JsonText json_object(const auto&... keys_and_values) {
  JsonWriter json;
  json.object(keys_and_values...);
  return std::move(json).take();
}

// `to_value` gives each item's value.
JsonText json_array(const auto& items, auto to_value) {
  JsonWriter json;
  json.array(items, [&](const auto& item) { json.value(to_value(item)); }, JsonWriter::Layout::kOneLine);
  return std::move(json).take();
}

}  // namespace xraykit
