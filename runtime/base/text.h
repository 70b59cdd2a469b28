// Strings without an allocator.
#pragma once

#include <climits>
#include <string_view>

#include "runtime/base/system.h"

namespace xraykit::runtime {

struct Hex {
  uint64_t value;
  unsigned width = 1;
};

// Text that is cut off, and says so, past N - 1 bytes. It has no constructor to run when static.
template <size_t N>
class Text {
 public:
  Text& operator<<(std::string_view part) {
    for (const char c : part) *this << c;
    return *this;
  }
  Text& operator<<(char c) {
    if (size_ + 1 < N)
      data_[size_++] = c;
    else
      cut_ = true;
    data_[size_] = '\0';
    return *this;
  }
  Text& operator<<(uint32_t number) { return digits(number, 10, 1); }
  Text& operator<<(uint64_t number) { return digits(number, 10, 1); }
  Text& operator<<(Hex number) { return digits(number.value, 16, number.width); }

  Text& clear() {
    size_ = 0;
    cut_ = false;
    data_[0] = '\0';
    return *this;
  }

  // Takes the bytes that a system call left in data(); a negative size is its failure.
  Text& adopt(long size) {
    size_ = size < 0 ? 0 : static_cast<size_t>(size) < N ? static_cast<size_t>(size) : N - 1;
    data_[size_] = '\0';
    return *this;
  }

  operator std::string_view() const { return {data_, size_}; }
  std::string_view view() const { return *this; }
  char* data() { return data_; }
  const char* c_str() const { return data_; }
  bool empty() const { return size_ == 0; }
  bool cut() const { return cut_; }

 private:
  Text& digits(uint64_t number, unsigned base, unsigned width) {
    if (number >= base || width > 1) digits(number / base, base, width > 1 ? width - 1 : 1);
    return *this << "0123456789abcdef"[number % base];
  }

  size_t size_ = 0;
  bool cut_ = false;
  char data_[N] = {};
};

using Path = Text<PATH_MAX>;

// Unlike substr, these cannot throw, which would need libstdc++.
constexpr std::string_view first(std::string_view text, size_t count) {
  return {text.data(), count < text.size() ? count : text.size()};
}
constexpr std::string_view after(std::string_view text, size_t count) {
  text.remove_prefix(count < text.size() ? count : text.size());
  return text;
}
constexpr size_t index_of(std::string_view text, char c) {
  size_t index = 0;
  while (index < text.size() && text[index] != c) ++index;
  return index;
}
constexpr bool same(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i)
    if (a[i] != b[i]) return false;
  return true;
}
constexpr bool starts_with(std::string_view text, std::string_view start) {
  return same(first(text, start.size()), start);
}

constexpr std::string_view after_last(std::string_view text, char c) {
  size_t start = text.size();
  while (start > 0 && text[start - 1] != c) --start;
  return after(text, start);
}
// Removes and returns the text before the next `separator`.
constexpr std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = first(text, index_of(text, separator));
  text = after(text, field.size() + 1);
  return field;
}

constexpr uint64_t parse_digits(std::string_view digits, unsigned base) {
  uint64_t value = 0;
  for (const char c : digits) value = value * base + static_cast<uint64_t>(c <= '9' ? c - '0' : c - 'a' + 10);
  return value;
}

// So that the program may change directory afterwards.
inline Path& set_absolute(Path& path, std::string_view name) {
  path.clear();
  if (index_of(name, '/') != 0) path.adopt(sys(SYS_getcwd, path.data(), PATH_MAX) - 1) << '/';
  return path << name;
}

// One "xraykit: ..." line on stderr. Only a mistake in the user's own settings may print.
template <typename... Parts>
void complain(Parts... parts) {
  Text<1024> line;
  ((line << "xraykit: ") << ... << parts) << '\n';
  write_to_stderr(line);
}

}  // namespace xraykit::runtime
