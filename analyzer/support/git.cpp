#include "support/git.h"

#include <fmt/ranges.h>

#include "support/error.h"
#include "support/subprocess.h"

namespace xraykit {
namespace {

constexpr std::string_view kNul("\0", 1);

// Whatever the user has configured, these give the plain difference.
Words diff_of(const Words& revisions, const Words& options) {
  return Words{"diff",          "--no-renames", "--no-ext-diff",
               "--no-textconv", "--no-color",   "--ignore-submodules=untracked"} +
         options + revisions + Words{"--"};
}

std::string first_line(const std::optional<std::string>& text) {
  return text ? text->substr(0, text->find('\n')) : "";
}

}  // namespace

std::optional<Git> Git::around(const std::filesystem::path& folder) {
  const std::string top = first_line(Git(folder).ask({"rev-parse", "--show-toplevel"}));
  return top.empty() ? std::nullopt : std::optional(Git(top));
}

std::optional<std::string> Git::ask(const Words& arguments) const {
  return answer_of(Words{"git", "--no-optional-locks", "--literal-pathspecs", "-C", top_} + arguments);
}

std::string Git::tell(const Words& arguments) const {
  if (std::optional<std::string> answer = ask(arguments)) return std::move(*answer);
  throw Error("'git {}' failed in '{}'; run it there to see why", fmt::join(arguments, " "), top_.native());
}

std::string Git::commit(const std::string& revision) const {
  return revision.starts_with('-')
             ? ""
             : first_line(ask({"rev-parse", "--quiet", "--verify", revision + "^{commit}"}));
}

Words Git::changed_files(const Words& revisions) const {
  // Unlike --name-only, this passes over a file that was only touched.
  Words files;
  for (const std::string& row : split_words(tell(diff_of(revisions, {"--numstat", "-z"})), kNul))
    files.push_back(row.substr(row.find('\t', row.find('\t') + 1) + 1));
  return files;
}

std::string Git::hunks(const Words& revisions, const std::string& file) const {
  return tell(diff_of(revisions, {"--unified=0", "--inter-hunk-context=0", "--text"}) + Words{file});
}

Words Git::untracked_files() const {
  return split_words(tell({"ls-files", "--others", "--exclude-standard", "-z"}), kNul);
}

}  // namespace xraykit
