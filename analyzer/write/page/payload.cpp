#include "write/page/payload.h"

#include <fmt/format.h>

#include "support/gzip.h"

namespace xraykit {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (size_t in = 0, out = 0; in < bytes.size(); in += 3, out += 4) {
    const std::string_view group = bytes.substr(in, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i)
      bits |= uint32_t{static_cast<uint8_t>(group[i])} << (16 - 8 * i);
    for (size_t i = 0; i <= group.size(); ++i) text[out + i] = kDigits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

}  // namespace

Columns::Columns(std::initializer_list<std::string_view> names) : names_(names), cells_(names.size()) {
  for (JsonWriter& column : cells_) column.begin_array();
}

void Columns::add_row(std::initializer_list<uint64_t> numbers) {
  auto column = cells_.begin();
  for (const uint64_t number : numbers) column++->value(number);
}

JsonText Columns::json() {
  JsonWriter json;
  json.begin_object();
  for (size_t i = 0; i < names_.size(); ++i) {
    cells_[i].end_array();
    json.members(names_[i], std::move(cells_[i]).take());
  }
  json.end_object();
  return std::move(json).take();
}

std::string delivery_script(std::string_view key, const JsonText& json) {
  std::string packed;
  GzipEncoder([&](std::string_view bytes) { packed += bytes; }).write(json.text, /*last=*/true);
  return fmt::format("deliver(\"{}\",\"{}\");\n", key, base64(packed));
}

}  // namespace xraykit
