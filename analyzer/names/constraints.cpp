// Clang 18 and GCC 14 put C++20 constraints into symbols, and libiberty reads few of those. LLVM's demangler
// can, but comes only with all of LLVM. So the symbol is respelt into one that libiberty reads.
//
// A constraint cannot just be cut out, because later parts of the symbol refer back into it by number, and it
// cannot become a template argument of its own, because those are numbered too. So it goes inside the
// argument that it precedes, in a sizeof...(), whose operands libiberty numbers but does not print:
//
//   Tn TYPE VALUE   becomes   {MARK, sizeof...(TYPE), VALUE, MARK}
//
// What surrounds the value is then removed from the printed name. Where a part ends is found by asking the
// demangler about ever longer stretches, which spares us a second parser of the grammar. Only symbols that it
// refuses, or prints with a constraint, come here. One that runs out of trials takes its name from the debug
// information.
#include "names/constraints.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "support/text.h"

namespace xraykit {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSequenceDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view kLowerCase = "abcdefghijklmnopqrstuvwxyz";
constexpr int kMostTrials = 2000;  // For one symbol.

// The mark is the identifier "@".
constexpr std::string_view kOpening = "Xil1@sP", kClosing = "1@EE";

void remove_printed_wrappers(std::string& name) {
  replace_all(name, ", {@, 1, @}", "");
  replace_all(name, "{@, 1, ", "");
  // A reference to a wrapped reference has not collapsed.
  replace_all(name, "&{}, @}&&", "&");
  replace_all(name, "&&{}, @}&", "&");
  replace_all(name, "&{}, @}&", "&");
  replace_all(name, "{}, @}", "");
  replace_all(name, ", @}", "");
}

bool is_one_of(std::string_view text, size_t at, std::string_view characters) {
  return at < text.size() && characters.contains(text[at]);
}

// Steps over an identifier, or a number that is no identifier's length, or else one character.
size_t next_token(std::string_view text, size_t at) {
  const char c = text[at];
  const size_t after_digits = std::min(text.find_first_not_of(kDigits, at + 1), text.size());
  if (size_t length = 0; is_one_of(text, at, kDigits)) {
    std::from_chars(text.data() + at, text.data() + after_digits, length);
    const bool ends_literal =
        is_one_of(text, after_digits, "E") && !is_one_of(text, after_digits + 1, kLowerCase);
    const bool numbers_lambda =
        at > 0 && text[at - 1] == 'E' && is_one_of(text, after_digits, "_") && length < 3;
    return after_digits + (ends_literal || numbers_lambda ? 0 : std::min(length, text.size() - after_digits));
  }
  if (const size_t end = c == 'S' ? text.find_first_not_of(kSequenceDigits, at + 1) : at;
      is_one_of(text, end, "_"))
    return end + 1;
  if (is_one_of(text, at, "TAp") && is_one_of(text, after_digits, "_")) return after_digits + 1;
  if (is_one_of(text, at, "CD") && after_digits > at + 1) return at + 2;
  if (c == 'L' && is_one_of(text, at + 1, kLowerCase)) return std::min(text.find('E', at), text.size());
  return at + 1;
}

class Respeller {
 public:
  explicit Respeller(std::string_view symbol) : text_(symbol) {}

  std::string respell() && {
    std::vector<size_t> starts;
    for (size_t at = 0; at < text_.size(); at = next_token(text_, at)) {
      if (text_.compare(at, 2, "TL") == 0) flatten_parameter(at);
      if (text_.compare(at, 2, "NH") == 0) text_.erase(at + 1, 1);  // Its first parameter is `this`.
      if (text_[at] == 'Q' || (text_[at] == 'T' && is_one_of(text_, at + 1, "nkytp"))) starts.push_back(at);
    }
    // From the right, so that what lies inside a part is readable by the time its end is sought.
    std::for_each(starts.rbegin(), starts.rend(), [this](size_t at) { respell_at(at); });
    return std::move(text_);
  }

 private:
  // "TL0_1_" is a parameter of an inner level of templates; "T1_" means the same outside a constraint.
  void flatten_parameter(size_t at) {
    const size_t level_end = text_.find('_', at);
    if (level_end != text_.npos) text_.erase(at + 1, level_end - at);
  }

  void respell_at(size_t at) {
    const std::string_view rest = std::string_view(text_).substr(at);
    if (rest.starts_with('Q'))
      hide_requires_clause(at);
    else if (rest.starts_with("TtE") || (rest.starts_with("Tn") && is_one_of(rest, 2, kLowerCase)))
      text_.erase(at, 3);  // What is left of a template parameter, or a built-in type.
    else if (rest.starts_with("Tn"))
      hide_in_next_argument(at, "", "");
    else if (rest.starts_with("Tk"))  // As a type, the concept's name would take a number too many.
      hide_in_next_argument(at, "L_Z", "E");
    else
      text_.erase(at, 2);
  }

  // A clause either ends a list of template arguments, or ends the symbol and can go. Cutting off any other
  // leaves a list open, so the symbol does not parse.
  void hide_requires_clause(size_t at) {
    const size_t end = end_of(at + 1, "X", "E");
    if (end == 0 || !is_one_of(text_, end, "E")) return text_.resize(at);
    text_.insert(end, "EE").insert(end + 2, kClosing).replace(at, 1, std::string(kOpening) + "X");
  }

  void hide_in_next_argument(size_t at, const std::string& before, const std::string& after) {
    const size_t middle = end_of(at + 2, before, after), end = middle != 0 ? end_of(middle, "", "") : 0;
    if (end == 0) return;
    const std::string hidden = before + text_.substr(at + 2, middle - at - 2) + after;
    std::string argument = text_.substr(middle, end - middle);
    if (!takes_numbers(hidden)) return void(text_.erase(at, middle - at));
    if (argument.starts_with('J')) return;  // A pack cannot be wrapped.
    if (argument.starts_with('X'))
      argument = argument.substr(1, argument.size() - 2);
    else if (!argument.starts_with('L'))
      argument = "tl" + argument + "E";  // A type, as the expression "TYPE{}".
    text_.replace(at, end - at, std::string(kOpening) + hidden + "E" + argument + std::string(kClosing));
  }

  // The end of the shortest text at `from` that makes a template argument between `before` and `after`, or 0.
  size_t end_of(size_t from, const std::string& before, const std::string& after) {
    for (size_t end = from; end < text_.size() && trials_ < kMostTrials;) {
      end = next_token(text_, end);
      if (is_one_of(text_, end, "I")) continue;  // Its template arguments follow.
      ++trials_;
      if (parses(before + text_.substr(from, end - from) + after)) return end;
    }
    return 0;
  }

  // In a function "f<int**...>", whose pointers give back-references something to refer to.
  static bool parses(const std::string& argument, const std::string& then = "") {
    static const std::string context = "_Z1fI" + std::string(kContextNumbers - 1, 'P') + "iXsP";
    return gnu_demangle(context + argument + then + "EEEvv", Demangled::kWhole).has_value();
  }

  static bool takes_numbers(const std::string& argument) { return parses(argument, kFirstFreeNumber); }

  static constexpr size_t kContextNumbers = 181;
  static constexpr const char* kFirstFreeNumber = "S50_";  // They count S_, S0_, S1_, in base 36.

  std::string text_;
  int trials_ = 0;
};

// "F" before a function's name marks a constrained friend, but it also begins a function type.
std::optional<std::string> demangle_as_friend(const std::string& symbol, Demangled part) {
  for (size_t at = 0; at + 1 < symbol.size(); at = next_token(symbol, at)) {
    if (symbol[at] != 'F') continue;
    const size_t end = is_one_of(symbol, at + 1, kDigits) ? next_token(symbol, at + 1) : at + 3;
    if (!is_one_of(symbol, end, "EI")) continue;
    if (auto name = gnu_demangle(std::string(symbol).erase(at, 1), part)) return name;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> demangle_without_constraints(std::string_view symbol, Demangled part) {
  const std::string respelt = Respeller(symbol).respell();
  if (respelt == symbol) return std::nullopt;
  std::optional<std::string> name = gnu_demangle(respelt, part);
  if (!name) name = demangle_as_friend(respelt, part);
  if (name) remove_printed_wrappers(*name);
  return name;
}

}  // namespace xraykit
