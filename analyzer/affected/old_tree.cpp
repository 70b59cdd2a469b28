#include "affected/old_tree.h"

#include <algorithm>

namespace xraykit {

const SourceText& OldTree::text(const std::string& file) {
  const auto known = texts_.find(file);
  if (known != texts_.end()) return known->second;
  return texts_.emplace(file, git_.ask({"cat-file", "blob", revision_ + ":" + file}).value_or(""))
      .first->second;
}

std::vector<std::pair<std::string, std::string>> OldTree::grep(const Words& options) const {
  std::vector<std::pair<std::string, std::string>> found;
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

std::set<std::string> OldTree::includers_of(const std::string& file) {
  const auto name_of = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  if (!includers_) {
    includers_.emplace();
    for (const auto& [includer, line] :
         grep({"-E", "-e", "#[[:space:]]*(include|include_next|embed)[[:space:]]*([\"<]|[A-Z_]+[A-Z_(])"})) {
      const size_t opens = line.find_first_of("\"<");
      const bool names_file = opens != line.npos && line.find('(') > opens;
      includers_->emplace(
          names_file ? name_of(line.substr(opens + 1, line.find_first_of("\">", opens + 1) - opens - 1)) : "",
          includer);
    }
  }
  std::set<std::string> found = {file};
  for (std::vector<std::string> names = {"", name_of(file)}; !names.empty();) {
    const std::string name = std::move(names.back());
    names.pop_back();
    for (auto [entry, end] = includers_->equal_range(name); entry != end; ++entry)
      if (found.insert(entry->second).second) names.push_back(name_of(entry->second));
  }
  return found;
}

bool OldTree::may_paste(const std::string& name, const std::set<std::string>& files) {
  if (!pastes_) pastes_ = grep({"-E", "-e", "[[:alnum:]_] *## *[[:alnum:]_]"});
  const auto is_piece = [&](const std::string& word) {
    return word.size() > 2 && word != name && (name.starts_with(word) || name.ends_with(word));
  };
  return std::ranges::any_of(*pastes_, [&](const auto& paste) {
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
  if (!forces_includes_)
    forces_includes_ =
        !grep({"-E", "-e", "precompile_headers|PRECOMPILE_HEADERS|_pch *:|[\"' =]-(include|imacros)[\"' ;,]"})
             .empty();
  return *forces_includes_;
}

}  // namespace xraykit
