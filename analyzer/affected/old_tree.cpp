#include "affected/old_tree.h"

#include <algorithm>
#include <ranges>

namespace xraykit {
namespace {

std::string name_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

const SourceText& OldTree::text(const std::string& file) {
  const auto known = texts_.find(file);
  if (known != texts_.end()) return known->second;
  return texts_.emplace(file, git_.ask({"cat-file", "blob", revision_ + ":" + file}).value_or(""))
      .first->second;
}

OldTree::Lines OldTree::grep(const Words& options) const {
  Lines found;
  // It fails where nothing matches.
  const Words command =
      Words{"grep", "-I", "-z", "--no-color", "--no-line-number", "--no-column"} + options + Words{revision_};
  for (const std::string& row : split_words(git_.ask(command).value_or(""), "\n"))
    if (const size_t end = row.find('\0'); end != row.npos && end > revision_.size())
      found.emplace_back(row.substr(revision_.size() + 1, end - revision_.size() - 1), row.substr(end + 1));
  return found;
}

std::set<std::string> OldTree::files_with_word(const std::string& word) const {
  std::set<std::string> files;
  for (const auto& [file, line] : grep({"-w", "-F", "-e", word})) files.insert(file);
  return files;
}

const OldTree::Lines& OldTree::lines_matching(const std::string& pattern) {
  const auto known = matches_.find(pattern);
  return known != matches_.end() ? known->second : matches_[pattern] = grep({"-E", "-e", pattern});
}

void OldTree::find_includes() {
  for (const auto& [includer, line] :
       grep({"-E", "-e", "#[[:space:]]*(include|include_next|embed)[[:space:]]*([\"<]|[A-Z_]+[A-Z_(])", "-e",
             "import[[:space:]]*[\"<].*[\">][[:space:]]*;"})) {
    const size_t opens = line.find_first_of("\"<");
    const bool names_file = opens != line.npos && line.find('(') > opens;
    includers_->emplace(
        names_file ? name_of(line.substr(opens + 1, line.find_first_of("\">", opens + 1) - opens - 1)) : "",
        includer);
  }
}

// A module's partitions count as that module, which each of its own files imports.
void OldTree::find_imports() {
  for (const auto& [file, line] : grep({"-E", "-e", "(import|module)[[:space:]]+[[:alpha:]_].*;"}))
    for (const Words words = split_words(line, " \t\r;\xef\xbb\xbf");
         const auto& [word, name] : words | std::views::pairwise) {
      if (word != "import" && word != "module") continue;
      const std::string module = "module " + name.substr(0, name.find_first_of(":["));
      includers_->emplace(module, file);
      if (word == "module" && (has_word(line, "export") || line.contains(':')))
        modules_.emplace(file, module);
    }
}

std::set<std::string> OldTree::includers_of(const std::string& file) {
  if (!includers_) {
    includers_.emplace();
    find_includes();
    find_imports();
  }
  std::set<std::string> found;
  Words names = {""};
  const auto add = [&](const std::string& each) {
    if (!found.insert(each).second) return;
    names.push_back(name_of(each));
    for (auto [entry, end] = modules_.equal_range(each); entry != end; ++entry)
      names.push_back(entry->second);
  };
  for (add(file); !names.empty();) {
    const std::string name = std::move(names.back());
    names.pop_back();
    for (auto [entry, end] = includers_->equal_range(name); entry != end; ++entry) add(entry->second);
  }
  return found;
}

bool OldTree::is_embedded(const std::string& file) {
  return std::ranges::any_of(
      lines_matching("^[[:space:]]*#[[:space:]]*embed[[:space:]\"<]|\\.incbin|INC(BIN|TXT)") |
          std::views::values,
      [&](const std::string& line) {
        const bool is_named_by_macro = line.contains("embed") && line.find_first_of("\"<") == line.npos;
        return is_named_by_macro || line.contains(name_of(file));
      });
}

bool OldTree::may_paste(const std::string& name, const std::set<std::string>& files) {
  const auto is_piece = [&](const std::string& word) {
    return word.size() > 2 && word != name && (name.starts_with(word) || name.ends_with(word));
  };
  return std::ranges::any_of(lines_matching("[[:alnum:]_] *## *[[:alnum:]_]"), [&](const auto& paste) {
    return files.contains(paste.first) ||
           std::ranges::any_of(split_words(paste.second, "# \t(),;*&\\\r"), is_piece);
  });
}

const Words& OldTree::constexpr_macros() {
  if (constexpr_macros_) return *constexpr_macros_;
  Words found = {"constexpr", "consteval"};
  for (size_t next = 0; next < found.size(); ++next)
    for (const auto& [file, line] : grep({"-w", "-F", "-e", found[next]})) {
      const Words words = split_words(line, "# \t(\r");
      if (words.size() > 2 && words[0] == "define" && !std::ranges::contains(found, words[1]))
        found.push_back(words[1]);
    }
  return constexpr_macros_.emplace(std::move(found));
}

Words OldTree::texts_matching(const std::string& pattern) const {
  std::set<std::string> files;
  for (const auto& [file, line] : grep({"-i", "-E", "-e", pattern})) files.insert(file);
  Words texts;
  for (const std::string& file : files)
    texts.push_back(git_.tell({"cat-file", "blob", revision_ + ":" + file}));
  return texts;
}

bool OldTree::forces_includes() {
  return !lines_matching("precompile_headers|PRECOMPILE_HEADERS|_pch *:|[\"' =]-(include|imacros)[\"' ;,]")
              .empty();
}

}  // namespace xraykit
