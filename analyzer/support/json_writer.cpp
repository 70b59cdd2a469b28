#include "support/json_writer.h"

#include <fmt/format.h>

#include <charconv>

#include "support/text.h"

namespace xraykit {

std::string& JsonWriter::next() {
  constexpr size_t kBatch = 32 << 10;
  if (out_ != nullptr && text_.size() > kBatch) {
    out_->write(text_);
    text_.clear();
  }
  if (follows_value_) text_ += ',';
  follows_value_ = true;
  return text_;
}

void JsonWriter::value(std::string_view text) { next() += json_string(text); }

void JsonWriter::value(uint64_t number) {
  const fmt::format_int digits(number);
  next().append(digits.data(), digits.size());
}

JsonWriter& JsonWriter::key(std::string_view name) {
  open('"');
  text_.append(name).append("\":");
  return *this;
}

void JsonWriter::numbers(std::initializer_list<uint64_t> row) {
  // Rows are most of a profile, so each is put together in one piece.
  constexpr size_t kLongestNumber = 21;
  begin_array();
  const size_t start = text_.size();
  text_.resize(start + row.size() * kLongestNumber);
  char* end = text_.data() + start;
  for (const uint64_t number : row) {
    end = std::to_chars(end, end + kLongestNumber, number).ptr;
    *end++ = ',';
  }
  text_.resize(static_cast<size_t>(end - text_.data()) - (row.size() != 0 ? 1 : 0));
  end_array();
}

void JsonWriter::break_line() { open('\n'); }

void JsonWriter::open(char bracket) {
  next() += bracket;
  follows_value_ = false;
}

void JsonWriter::close(char bracket) {
  text_ += bracket;
  follows_value_ = true;
}

void JsonWriter::finish() {
  out_->write(text_ += '\n');
  text_.clear();
}

}  // namespace xraykit
