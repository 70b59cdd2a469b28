#include "write/page/payload.h"

#include <fmt/format.h>

#include <charconv>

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

Columns::Columns(std::initializer_list<std::string_view> names) : names_(names), cells_(names.size()) {}

void Columns::add_row(std::initializer_list<uint64_t> numbers) {
  auto column = cells_.begin();
  for (const uint64_t number : numbers) column++->push_back(number);
}

JsonText Columns::json() const {
  constexpr size_t kLongestNumber = 21;
  JsonWriter json;
  json.begin_object();
  for (size_t i = 0; i < names_.size(); ++i) {
    const bool holds_steps = names_[i] == "function" || names_[i] == "callee" || names_[i] == "start";
    std::string text(cells_[i].size() * kLongestNumber + 1, '[');
    char* end = text.data() + 1;
    for (uint64_t last = 0; const uint64_t number : cells_[i]) {
      end = std::to_chars(end, end + kLongestNumber, static_cast<int64_t>(number - last)).ptr;
      *end++ = ',';
      if (holds_steps) last = number;
    }
    text.resize(static_cast<size_t>(end - text.data()) - (cells_[i].empty() ? 0 : 1));
    json.members(std::string(names_[i]) + (holds_steps ? "+" : ""), JsonText{std::move(text) + ']'});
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
