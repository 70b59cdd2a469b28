#include "names/readable_name.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "names/demangle.h"
#include "names/name_pieces.h"
#include "support/text.h"

namespace xraykit {
namespace {

using Kind = NamePiece::Kind;
using Pieces = std::span<const NamePiece>;

constexpr size_t kLongestArguments = 20;
constexpr size_t kLongestParameters = 28;
constexpr size_t kHopelessLength = 100;  // No list this long fits, even without its scopes.
constexpr int kDeepestList = 3;          // Also bounds the recursion, and the passes over any one character.
constexpr std::string_view kElided = "...";
constexpr std::string_view kClone = "[clone .";
constexpr std::string_view kAnonymous = "(anonymous namespace)";

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::string_view text_at(Pieces pieces, size_t index) {
  return index < pieces.size() ? pieces[index].text : std::string_view{};
}

// A scope that tells a reader nothing, given the text that precedes it.
bool is_silent_scope(std::string_view scope, std::string_view before) {
  if (scope == kAnonymous) return true;
  if (before.ends_with("fmt::")) return scope.size() <= 3 && scope.starts_with('v');
  return before.ends_with("::") && (scope == "__1" || scope == "_V2" ||
                                    starts_with_any(scope, {"__cxx11", "__ndk1", "json_abi", "lts_20"}));
}

bool is_default_argument(std::string_view shortened) {
  return starts_with_any(shortened, {"std::allocator<", "std::char_traits<", "std::less<", "std::hash<",
                                     "std::equal_to<", "std::default_delete<"});
}

// "std::basic_string<char>" is known as "std::string", and so on.
void use_standard_alias(std::string& text) {
  constexpr std::string_view kBasic = "std::basic_", kOfChar = "<char>";
  if (!text.ends_with(kOfChar)) return;
  const size_t word = text.find_last_of(':') + 1;
  if (word < 5 || std::string_view(text).substr(word - 5, kBasic.size()) != kBasic) return;
  text.resize(text.size() - kOfChar.size());
  text.erase(word, std::string_view("basic_").size());
}

// "Key const&, Map<Key>" from "ns::Key const&, ns::Map<ns::Key>".
std::string without_scopes(std::string text) {
  for (size_t at = 0; (at = text.find("::", at)) != std::string::npos;) {
    const size_t start = text.find_last_of(" <>(){}*&:", at - 1) + 1;
    const bool is_scope = at > 0 && start < at && text[at + 2] != '*' && text[at + 2] != '{';
    if (is_scope) text.erase(start, at + 2 - start);
    at = is_scope ? start : at + 2;
  }
  return text;
}

// Whether the piece is the parameter list of a function, as opposed to part of a type.
bool is_parameter_list(Pieces pieces, size_t index) {
  if (index == 0 || !pieces[index].is_group('(') || pieces[index].text == kAnonymous) return false;
  return pieces[index - 1].kind != Kind::kOther && pieces[index - 1].text != "decltype";
}

// The index after "(parameters) const &" if "::" comes next, making that function a scope; else 0.
size_t end_of_enclosing_function(Pieces pieces, size_t index) {
  do ++index;
  while (starts_with_any(text_at(pieces, index), {" ", "&", "const", "volatile"}));
  return text_at(pieces, index) == "::" ? index : 0;
}

// LLVM spells a function's first two lambdas "'lambda'(int)" and "'lambda0'(int)". Moves to the last piece.
std::string llvm_lambda(Pieces pieces, size_t& index) {
  const std::string digits(pieces[index + 1].text.substr(std::string_view("lambda").size(), 6));
  while (index + 1 < pieces.size() && !pieces[index].is_group('(')) ++index;
  return "{lambda#" + std::to_string(digits.empty() ? 1 : std::atoi(digits.c_str()) + 2) + "}";
}

// GCC names a coroutine's body by its frame: "gen(_Z3geni.Frame*) [clone .actor]". The frame is named by the
// coroutine's symbol, which gives "gen(int) [clone .actor]".
std::string with_coroutines_parameters(std::string_view demangled) {
  constexpr std::string_view kFrame = ".Frame*)";
  const size_t end = demangled.rfind(kFrame);
  if (end == demangled.npos || !demangled.substr(end + kFrame.size()).starts_with(" [clone"))
    return std::string(demangled);
  const size_t start = demangled.find_last_of("(: ", end) + 1;
  const std::string coroutine = demangle(demangled.substr(start, end - start));
  return coroutine.contains('(') ? coroutine + std::string(demangled.substr(end + kFrame.size()))
                                 : std::string(demangled);
}

class Shortener {
 public:
  explicit Shortener(bool grouping) : grouping_(grouping) {}

  std::string function(std::string_view demangled, int depth = 0) const {
    const std::vector<NamePiece> all = split_name(demangled);
    const Pieces pieces = all;
    size_t label_end = 0, start = 0, index = 0;
    for (; index < pieces.size() && pieces[index].kind != Kind::kOperator; ++index) {
      if (is_parameter_list(pieces, index)) break;
      if (depth < kDeepestList && wraps_function(pieces, index))
        return function(pieces[index].inside(), depth + 1);
      if (starts_with_any(pieces[index].text, {" ", "*", "&"})) start = index + 1;
      if (pieces[index].text == "to" || pieces[index].text == "for") label_end = index + 2;
    }
    if (pieces.empty()) return std::string(demangled);
    if (index == pieces.size()) return type(pieces, 0);  // Without parameters there is no return type.
    // A label is "non-virtual thunk to ".
    return type(pieces.first(std::min(label_end, start)), 0) + signature(pieces.subspan(start));
  }

 private:
  // A function that returns a pointer to a function or an array is spelt inside it: "void (*f<T>())(int)".
  static bool wraps_function(Pieces pieces, size_t index) {
    if (index < 2 || !pieces[index].is_group('(') || pieces[index].text == kAnonymous) return false;
    return pieces[index - 1].kind == Kind::kOther && pieces[index - 1].text != "'" &&
           pieces[index - 2].text != "decltype";
  }

  // "name(parameters) qualifiers [clone .x]", the return type already gone.
  std::string signature(Pieces pieces) const {
    size_t parameters = pieces.size();
    for (size_t i = 0; i < pieces.size(); ++i)
      if (is_parameter_list(pieces, i) || (i > 0 && pieces[i].text == "()")) parameters = i;
    std::string text = type(pieces.first(parameters), 0);
    if (parameters == pieces.size() || grouping_) return text;
    text += "(" + list(pieces[parameters].inside(), kLongestParameters, 1) + ")";
    for (const NamePiece& piece : pieces.subspan(parameters))
      if (piece.is_group('['))
        text.append(" [").append(piece.text.substr(piece.text.starts_with(kClone) ? kClone.size() : 1));
    return text;
  }

  std::string type(Pieces pieces, int depth) const {
    std::string text;
    for (size_t i = 0; i < pieces.size(); ++i) {
      const NamePiece& piece = pieces[i];
      if (text_at(pieces, i + 1) == "::" && is_silent_scope(piece.text, text)) {
        ++i;
      } else if (const size_t end = is_parameter_list(pieces, i) ? end_of_enclosing_function(pieces, i) : 0) {
        i = end - 1;
      } else if (piece.text == "operator()" && text.ends_with("}::")) {
        text.resize(text.size() - 2);  // Calling is all that a lambda is for.
      } else if (piece.text == "'" && text_at(pieces, i + 1).starts_with("lambda")) {
        text += llvm_lambda(pieces, i);
      } else if (piece.kind == Kind::kGroup) {
        text += group(piece, depth);
        use_standard_alias(text);
      } else if (piece.text.starts_with("$_") && text_at(pieces, i + 2) == "operator()") {
        text.append("{lambda#").append(piece.text.substr(2)).append("}");  // Clang's name for a local one.
      } else {
        text += piece.text;
      }
    }
    return text;
  }

  std::string group(const NamePiece& piece, int depth) const {
    if (piece.text.starts_with("[abi:")) return {};
    if (piece.text.starts_with("{lambda"))
      return "{lambda" +
             std::string(piece.text.substr(std::min(piece.text.rfind('#'), piece.text.size() - 1)));
    if (piece.is_group('<'))
      return "<" +
             (grouping_ ? std::string(kElided) : list(piece.inside(), kLongestArguments, depth + 1, true)) +
             ">";
    if (piece.is_group('(')) return "(" + list(piece.inside(), kLongestParameters, depth + 1) + ")";
    return std::string(piece.text);
  }

  // Shortens each item of a list. If that is not enough, it drops their scopes, and then elides it all.
  std::string list(std::string_view items, size_t longest, int depth, bool has_defaults = false) const {
    if (items.empty()) return {};
    if (depth > kDeepestList) return std::string(kElided);
    const std::vector<NamePiece> pieces = split_name(items);
    std::string text;
    for (auto first = pieces.begin(); first < pieces.end() && text.size() <= kHopelessLength;) {
      const auto comma = std::find_if(first, pieces.end(), [](const NamePiece& p) { return p.text == ","; });
      std::string item = type({first, comma}, depth);
      item.erase(0, item.find_first_not_of(' '));
      item.erase(item.find_last_not_of(' ') + 1);
      if (text.empty())
        text = item;
      else if (!item.empty() && !(has_defaults && is_default_argument(item)))
        text += ", " + item;
      first = comma == pieces.end() ? comma : comma + 1;
    }
    if (text.size() > longest && text.size() <= kHopelessLength) text = without_scopes(text);
    return pieces.empty() || text.size() > longest ? std::string(kElided) : text;
  }

  bool grouping_;
};

bool is_code(const Function& function) { return function.kind == Function::Kind::kCode; }

template <typename Change>
void change_functions(Profile& profile, Change change) {
  std::vector<FunctionRef> changed;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    Function function = profile.functions[id];
    change(function);
    changed.push_back(std::make_shared<Function>(std::move(function)));
  }
  profile.replace_functions(changed);
}

}  // namespace

std::string short_name(std::string_view demangled) {
  return Shortener(false).function(with_coroutines_parameters(demangled));
}

std::string short_name(const Function& function) {
  return is_code(function) ? short_name(function.name) : function.name;
}

std::string group_name(std::string_view demangled) {
  if (!demangled.contains('<')) return {};
  std::string group = Shortener(true).function(demangled);
  return !group.contains("<...>") ? std::string() : group;
}

std::string group_name(const Function& function) {
  return is_code(function) ? group_name(function.name) : std::string();
}

std::string printed_name(const Function& function, NameStyle style) {
  if (style == NameStyle::kFull || function.xray_id != 0 || function.kind != Function::Kind::kCode)
    return printable(function.name);
  constexpr size_t kMostRemembered = 10'000;
  thread_local std::unordered_map<std::string, std::string> remembered;  // Every test prints much the same.
  if (remembered.size() == kMostRemembered) remembered.clear();
  const auto [entry, added] = remembered.try_emplace(function.name);
  if (added) entry->second = printable(short_name(function));
  return entry->second;
}

void shorten_names(Profile& profile) {
  change_functions(profile, [](Function& function) { function.name = short_name(function); });
}

void group_instantiations(Profile& profile) {
  change_functions(profile, [](Function& function) {
    const std::string group = group_name(function);
    if (group.empty()) return;
    function.symbol = function.name = group;
    function.local = false;
  });
}

}  // namespace xraykit
