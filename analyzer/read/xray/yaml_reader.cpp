#include "read/xray/yaml_reader.h"

#include <fmt/ranges.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "formats/quantity.h"
#include "support/text.h"
#include "support/yaml_text.h"

namespace xraykit {
namespace {

std::string excerpt(std::string_view text) { return ellipsized(printable(text.substr(0, 80)), 40); }

// Each character as one byte. Empty if one is past U+00FF.
std::string latin1_bytes(std::string_view utf8) {
  std::string bytes;
  for (size_t at = 0; at < utf8.size(); ++at) {
    const auto lead = static_cast<uint8_t>(utf8[at]);
    if (lead > 0xc3) return {};
    bytes += lead < 0x80 ? utf8[at] : static_cast<char>(lead << 6 | (utf8[++at] & 0x3f));
  }
  return bytes;
}

}  // namespace

struct YamlReader::Parser {
  Parser() { yaml_parser_initialize(&state); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() {
    yaml_event_delete(&event);
    yaml_parser_delete(&state);
  }

  yaml_parser_t state;
  yaml_event_t event = {};
};

YamlReader::YamlReader(LogBytes file, std::string expected)
    : file_(std::move(file)), expected_(std::move(expected)), parser_(std::make_unique<Parser>()) {
  if (file_.size() == 0) throw Error("'{}' is empty, and so is not {}", file_.name(), expected_);
  yaml_parser_set_input_string(&parser_->state, reinterpret_cast<const unsigned char*>(file_.bytes().data()),
                               file_.size());
}

YamlReader::~YamlReader() = default;

void YamlReader::advance() {
  yaml_event_delete(&parser_->event);
  const bool parsed = yaml_parser_parse(&parser_->state, &parser_->event) != 0;
  line_ = parsed ? parser_->event.start_mark.line : parser_->state.problem_mark.line;
  if (parsed) return;
  if (parser_->state.error == YAML_READER_ERROR)
    throw Error("'{}' is not {}: byte {} is not text", file_.name(), expected_,
                parser_->state.problem_offset);
  throw error(parser_->state.problem != nullptr ? parser_->state.problem : "out of memory");
}

Error YamlReader::error(std::string_view what) const {
  return Error("'{}' is not {}: line {}: {}", file_.name(), expected_, line_ + 1, what);
}

bool YamlReader::stopped_in_unfinished_line() const {
  return !file_.bytes().ends_with('\n') &&
         line_ >= static_cast<size_t>(std::ranges::count(file_.bytes(), '\n'));
}

void YamlReader::document(const std::function<void()>& read) {
  advance();
  advance();
  if (parser_->event.type != YAML_DOCUMENT_START_EVENT) throw error("it holds no document");
  advance();
  read();
  for (advance(); parser_->event.type != YAML_STREAM_END_EVENT; advance()) {
    const yaml_event_type_t type = parser_->event.type;
    const bool is_empty = type == YAML_DOCUMENT_START_EVENT || type == YAML_DOCUMENT_END_EVENT ||
                          (type == YAML_SCALAR_EVENT && scalar().empty());
    if (!is_empty) throw error("a second document starts; give each a file of its own");
  }
}

void YamlReader::mapping(std::span<const std::string_view> keys, size_t required,
                         const std::function<void(size_t)>& read_value) {
  if (parser_->event.type != YAML_MAPPING_START_EVENT)
    throw error(fmt::format("expected a mapping with {}", fmt::join(keys.first(required), ", ")));
  uint32_t seen = 0;
  for (advance(); parser_->event.type != YAML_MAPPING_END_EVENT; advance()) {
    const size_t key = choice(keys);
    if ((seen >> key & 1) != 0) throw error(fmt::format("'{}' is given twice", keys[key]));
    seen |= 1U << key;
    advance();
    read_value(key);
  }
  for (size_t key = 0; key < required; ++key)
    if ((seen >> key & 1) == 0) throw error(fmt::format("'{}' is missing", keys[key]));
}

void YamlReader::sequence(const std::function<void()>& read_item) {
  if (parser_->event.type == YAML_SCALAR_EVENT && scalar().empty()) return;
  if (parser_->event.type != YAML_SEQUENCE_START_EVENT) throw error("expected a list");
  for (advance(); parser_->event.type != YAML_SEQUENCE_END_EVENT; advance()) read_item();
}

std::string_view YamlReader::scalar() {
  const yaml_event_t& event = parser_->event;
  if (event.type != YAML_SCALAR_EVENT) throw error("expected a plain value");
  return {reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length};
}

std::string YamlReader::text() { return std::string(scalar()); }

// To YAML, \xE9 is the character U+00E9. It was meant as a byte if the scalar is spelled as yaml_scalar()
// would spell those bytes, which its width tells.
std::string YamlReader::bytes() {
  std::string utf8 = text();
  std::string latin1 = latin1_bytes(utf8);
  const size_t width = parser_->event.end_mark.column - parser_->event.start_mark.column;
  const bool was_bytes = !latin1.empty() && latin1 != utf8 && valid_utf8(latin1) != latin1 &&
                         yaml_scalar(latin1).size() == width;
  return was_bytes ? latin1 : utf8;
}

size_t YamlReader::choice(std::span<const std::string_view> words) {
  const std::string_view word = scalar();
  for (size_t index = 0; index < words.size(); ++index)
    if (formats::equals_ignoring_case(word, words[index])) return index;
  throw error(fmt::format("'{}' is none of {}", excerpt(word), fmt::join(words, ", ")));
}

bool YamlReader::boolean() {
  constexpr std::array<std::string_view, 8> kWords = {"false", "true", "no", "yes", "off", "on", "n", "y"};
  return choice(kWords) % 2 == 1;
}

uint64_t YamlReader::integer_within(int64_t min, uint64_t max) {
  std::string_view digits = scalar();
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char mark = static_cast<char>(digits[1] | ' ');
    base = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
    digits.remove_prefix(mark == 'x' || mark == 'b' || mark == 'o' ? 2 : 1);
  }
  uint64_t size = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), size, base);
  if (failure != std::errc() || end != digits.end() ||
      size > (negative ? 0 - static_cast<uint64_t>(min) : max))
    throw error(fmt::format("'{}' is not a whole number from {} to {}", excerpt(scalar()), min, max));
  return negative ? 0 - size : size;
}

}  // namespace xraykit
