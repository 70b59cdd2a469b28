#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "read/xray/log_bytes.h"
#include "support/error.h"

namespace xraykit {

// Reads one YAML document of a known shape, value by value, with no tree in memory. Keys and words may be in
// any letter case. Errors name the file and the line.
class YamlReader {
 public:
  // `expected` says what the file should be, for errors: "an XRay trace in YAML".
  YamlReader(LogBytes file, std::string expected);
  ~YamlReader();

  // Runs `read` on the document's one value.
  void document(const std::function<void()>& read);

  // Each of these takes the current value.

  // Calls read_value(index into `keys`) for each member. The first `required` keys must be there.
  void mapping(std::span<const std::string_view> keys, size_t required,
               const std::function<void(size_t)>& read_value);
  // An empty value is an empty sequence.
  void sequence(const std::function<void()>& read_item);
  std::string text();
  // Undoes yaml_scalar(), for text that need not be UTF-8.
  std::string bytes();
  size_t choice(std::span<const std::string_view> words);
  bool boolean();
  template <typename Integer>
  Integer integer() {
    return static_cast<Integer>(
        integer_within(std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()));
  }

  // After an error, whether it lay in a last line that has no end.
  bool stopped_in_unfinished_line() const;

 private:
  struct Parser;

  void advance();
  std::string_view scalar();
  uint64_t integer_within(int64_t min, uint64_t max);
  Error error(std::string_view what) const;

  LogBytes file_;
  std::string expected_;
  std::unique_ptr<Parser> parser_;
  size_t line_ = 0;  // From 0.
};

}  // namespace xraykit
