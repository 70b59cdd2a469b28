#include "affected/hidden_callers.h"

#include <algorithm>
#include <utility>

namespace xraykit {
namespace {

// The language and well-known libraries call these, with no word of that in the repository.
bool is_called_from_outside(std::string_view name) {
  constexpr std::string_view kNames[] = {"begin",
                                         "end",
                                         "cbegin",
                                         "cend",
                                         "rbegin",
                                         "rend",
                                         "size",
                                         "empty",
                                         "data",
                                         "get",
                                         "swap",
                                         "lock",
                                         "unlock",
                                         "try_lock",
                                         "push_back",
                                         "insert",
                                         "allocate",
                                         "deallocate",
                                         "min",
                                         "max",
                                         "now",
                                         "to_json",
                                         "from_json",
                                         "PrintTo",
                                         "hash_value",
                                         "get_return_object",
                                         "initial_suspend",
                                         "final_suspend",
                                         "yield_value",
                                         "return_value",
                                         "return_void"};
  return name.starts_with("await_") || std::ranges::contains(kNames, name);
}

}  // namespace

HiddenCallers::Found HiddenCallers::find(const std::string& file, uint32_t line, const std::string& place) {
  place_ = place;
  followed_macros_.clear();
  follow(file, line);
  return std::exchange(found_, {});
}

HiddenCallers::Found HiddenCallers::find_of_vanished(const std::string& file, const std::string& name,
                                                     const std::string& place) {
  place_ = place;
  followed_macros_.clear();
  if (!is_called_from_outside(name) && !tree_.may_paste(name, tree_.includers_of(file)))
    add_mentions(name, nullptr);
  if (found_.functions.empty())
    found_.whole_files.emplace(file, "has code whose callers cannot all be found");
  return std::exchange(found_, {});
}

void HiddenCallers::follow(const std::string& file, uint32_t line) {
  const SourceMap::Definition& definition = map_.definitions.at(file).at(line);
  if (!definition.is_optimised || definition.is_untraced || !followed_.emplace(file, line).second) return;
  const std::string_view head = tree_.text(file).code(line);
  const bool is_test = has_word(head.substr(0, head.find('(')), "TEST") || head.starts_with("TEST_");
  if (is_test || (functions_.is_lambda(file, line) && functions_.is_inside_body(file, line))) return;
  const std::set<std::string> seeing = tree_.includers_of(file);
  const bool is_found_by_name = is_called_by_name(file, line) && !tree_.may_paste(definition.name, seeing);
  constexpr size_t kMostFollowed = 500;  // Each costs a search of the repository.
  if (followed_.size() > kMostFollowed || (!is_found_by_name && map_.has_lto))
    found_.whole_files.emplace(file, "has code whose callers cannot all be found");
  else if (is_found_by_name)
    add_mentions(definition.name, map_.has_lto ? nullptr : &seeing);
  else
    for (const std::string& other : seeing) add_all_functions(other);
}

// Constructors, destructors and operators are called without being named.
bool HiddenCallers::is_called_by_name(const std::string& file, uint32_t line) {
  const auto& definition = map_.definitions.at(file).at(line);
  const std::string& name = definition.name;
  const std::string_view head = tree_.text(file).code(line),
                         before_name = head.substr(0, head.find(name + "("));
  const bool has_no_type =
      file.back() != 'c' && !before_name.empty() && before_name.find_first_not_of(" \t") == before_name.npos;
  const bool is_constructor =
      has_no_type || before_name.ends_with(name + "::") || has_word(before_name, "explicit") ||
      std::ranges::any_of(definition.hosts, [](const std::string& host) { return host.contains("C2E"); });
  return !name.empty() && !name.starts_with('~') && has_word(head, name) && !is_constructor &&
         (file.ends_with(".c") || !is_called_from_outside(name));
}

void HiddenCallers::add_mentions(const std::string& word, Seeing seeing) {
  for (const std::string& file : tree_.files_with_word(word)) {
    const bool may_see = seeing == nullptr || seeing->contains(file);
    if (!may_see && !is_c_header(file)) continue;
    const SourceText& text = tree_.text(file);
    for (uint32_t line = 1; line <= text.size(); ++line) {
      if (!has_word(text.code(line), word)) continue;
      if (const uint32_t directive = text.directive_of(line)) {
        const Words words = split_words(text.code(directive), "# \t(\\\r");
        if (words.size() > 1 && words[0] == "define" && followed_macros_.insert(words[1]).second)
          add_mentions(words[1], seeing);
      } else if (may_see || functions_.is_inside_body(file, line)) {
        add_mention(file, line, word);
      }
    }
  }
}

void HiddenCallers::add_mention(const std::string& file, uint32_t line, const std::string& word) {
  bool is_placed = false;
  for (const auto& [start, body] : functions_.bodies_in(file)) {
    if (line < start || line > body.closes) continue;
    is_placed = true;
    found_.functions.emplace(file, start);
    follow(file, start);
  }
  // Otherwise it is in a table, or in a function that has left no code at all.
  if (is_placed || only_declares(tree_.text(file).code(line), word)) return;
  if (is_header(file))
    found_.whole_files.emplace(file, "uses the function that changed at " + place_);
  else
    add_all_functions(file);
}

void HiddenCallers::add_all_functions(const std::string& file) {
  if (const auto defined = map_.definitions.find(file); defined != map_.definitions.end())
    for (const auto& [line, definition] : defined->second) found_.functions.emplace(file, line);
}

}  // namespace xraykit
