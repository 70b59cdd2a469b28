#include "report/source_survey.h"

#include <mutex>

#include "support/error.h"
#include "support/git.h"
#include "support/mapped_file.h"
#include "support/parallel.h"
#include "support/project_paths.h"
#include "symbols/source_index.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

SourceMap survey(const Git& git, const fs::path& project_root, std::span<const ModuleId> modules) {
  SourceMap map = {.revision = git.commit("HEAD")};
  for (const std::string& file : git.changed_files({"HEAD"})) map.unsure.insert(file);

  std::mutex mutex;
  ProjectPaths paths(git.top());
  const auto name_of = [&](const std::string& path) -> std::string {
    const std::lock_guard lock(mutex);
    // With -ffile-prefix-map, a name is relative to the project.
    const std::string& name = paths.shorten(fs::absolute(project_root) / path);
    return name.starts_with('/') ? "" : name;
  };
  parallel_in_order(modules.size(), [&](size_t index) -> std::function<void()> {
    SourceMap part = index_sources(modules[index], name_of);
    const uint64_t built = unix_write_time(modules[index].path);
    for (const std::string& file : part.files_by_module.begin()->second)
      if (unix_write_time(git.top() / file) > built) part.unsure.insert(file);
    return [&map, part = std::move(part)] { map += part; };
  });
  return map;
}

}  // namespace

std::optional<SourceMap> survey_sources(const fs::path& project_root, std::span<const ModuleId> modules) {
  const std::optional<Git> git =
      project_root.empty() || modules.empty() ? std::nullopt : Git::around(project_root);
  try {
    return git ? std::optional(survey(*git, project_root, modules)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // `affected` then selects every test, and says why.
  }
}

}  // namespace xraykit
