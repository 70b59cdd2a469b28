// Splits `key=value` lists, as XRAYKIT_OPTIONS and LLVM's variables hold them.
#pragma once

#include <optional>

#include "formats/quantity.h"
#include "formats/spelling.h"
#include "runtime/base/startup.h"
#include "runtime/base/text.h"

namespace xraykit::runtime {

struct OptionWord {
  std::string_view variable, key, value;
  bool has_value;

  bool is(std::string_view name) const { return formats::equals_ignoring_case(key, name); }

  void reject(std::string_view expected) const {
    complain(variable, ": ", key, " takes ", expected, ", not '", value, "'; using the default");
  }

  // Each leaves `setting` alone, and says why, if the value is bad.
  void read(bool& setting) const {
    using formats::equals_ignoring_case;
    if (same(value, "1") || equals_ignoring_case(value, "true") || equals_ignoring_case(value, "yes"))
      setting = true;
    else if (same(value, "0") || equals_ignoring_case(value, "false") || equals_ignoring_case(value, "no"))
      setting = false;
    else
      reject("true or false");
  }

  void read(uint64_t& setting, uint64_t least = 0, uint64_t most = UINT64_MAX) const {
    const std::optional<uint64_t> number = formats::parse_size(value);
    if (number && *number >= least && *number <= most) {
      setting = *number;
      return;
    }
    Text<96> expected;
    expected << "a number from " << least;
    if (most != UINT64_MAX) expected << " to " << most;
    reject(expected);
  }

  template <typename Keys>
  void reject_key(const Keys& known) const {
    const std::string_view nearest = formats::nearest_word(key, known);
    if (nearest.empty())
      complain(variable, ": unknown key '", key, "'; help=1 lists the keys");
    else
      complain(variable, ": unknown key '", key, "'; did you mean '", nearest, "'?");
  }
};

// Words end at white space or one of `separators`. Quotes, anywhere in a word, keep those in it.
// The word that `visit` gets lasts only for that call.
template <typename Visit>
void for_each_option(std::string_view variable, std::string_view text, std::string_view separators,
                     Visit visit) {
  static Path word;
  while (!text.empty()) {
    word.clear();
    char quote = '\0';
    for (; !text.empty(); text.remove_prefix(1)) {
      const char c = text.front();
      if (quote == '\0' && (formats::is_blank(c) || index_of(separators, c) < separators.size())) break;
      if (quote != '\0' ? c == quote : c == '"' || c == '\'')
        quote = quote != '\0' ? '\0' : c;
      else
        word << c;
    }
    text = after(text, 1);
    if (quote != '\0') complain(variable, ": no closing quote in '", word.view(), "'");
    const size_t equals = index_of(word, '=');
    if (!word.empty())
      visit(OptionWord{variable, first(word, equals), after(word, equals + 1), equals < word.view().size()});
  }
}

}  // namespace xraykit::runtime
