#include "build_trace/read/build_tree.h"

#include <algorithm>
#include <map>
#include <set>

#include "build_trace/read/build_rules.h"
#include "build_trace/read/ninja_log.h"
#include "formats/report.h"
#include "read/time_trace.h"
#include "support/error.h"
#include "support/mapped_file.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// Where build systems try the compiler out, and our own reports.
bool holds_no_build(const fs::path& folder) {
  const std::string name = folder.filename();
  return name.starts_with("CompilerId") || name == "CMakeTmp" || name == "CMakeScratch" ||
         name == "meson-private" || name == ".git" || is_there(folder / formats::report::kMarker);
}

// A step that keeps the build files up to date.
bool is_bookkeeping(const fs::path& output) {
  return output.extension() == ".ninja" || output.filename() == "cmake.verify_globs";
}

bool looks_like_trace(const fs::path& path) {
  try {
    return is_time_trace(MappedFile(path).bytes());
  } catch (const Error&) {
    return false;  // A build that is running can remove it.
  }
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

BuildJob::Kind kind_of(const fs::path& output, const BuildRules::Rule* rule) {
  if (is_object_file(output)) return BuildJob::Kind::kCompile;
  const bool links =
      rule ? rule->links
           : !output.has_extension() || output.extension() == ".a" || output.extension() == ".so";
  return links ? BuildJob::Kind::kLink : BuildJob::Kind::kOther;
}

class Survey {
 public:
  Survey(const fs::path& directory, fs::path own_output) : own_output_(std::move(own_output)) {
    search(directory);
    for (const fs::path& log : logs_) add_steps(log);
    for (const fs::path& trace : traces_) add_trace(trace);
    mark_orphans();
  }

  std::vector<BuildJob> jobs() && {
    std::vector<BuildJob> jobs;
    for (auto& [_, job] : jobs_) jobs.push_back(std::move(job));
    return jobs;
  }

 private:
  void search(const fs::path& directory) {
    std::error_code failure;
    fs::recursive_directory_iterator walk(directory, fs::directory_options::skip_permission_denied, failure);
    for (std::error_code ignored; !failure && walk != end(walk); walk.increment(failure)) {
      if (walk->is_symlink(ignored)) continue;
      if (walk->is_regular_file(ignored))
        take_file(walk->path());
      else if (holds_no_build(walk->path()))
        walk.disable_recursion_pending();
    }
    if (failure) throw Error("cannot list '{}': {}", directory.native(), failure.message());
    std::ranges::sort(traces_);
  }

  void take_file(const fs::path& path) {
    const std::string name = path.filename();
    if (name == ".ninja_log") {
      logs_.push_back(path);
    } else if (name == "TargetDirectories.txt") {
      const fs::path top = path.parent_path().parent_path();
      if (!is_there(top / "build.ninja") && rules_.read_cmake_makefiles(path)) cmake_trees_.push_back(top);
    } else if (name == "compile_commands.json") {
      if (!is_there(path.parent_path() / "build.ninja")) rules_.read_compile_commands(path);
    } else if ((name.ends_with(".json") || name.ends_with(".json.gz")) && path != own_output_) {
      if (looks_like_trace(path)) traces_.push_back(path);
    }
  }

  // A multi-configuration build has a build-CONFIG.ninja for each.
  bool read_ninja_files(const fs::path& directory) {
    bool complete = is_there(directory / "build.ninja");
    for (const fs::path& path : fs::directory_iterator(directory))
      if (path.extension() == ".ninja" && path.filename().native().starts_with("build"))
        complete &= rules_.read_ninja(path);
    return complete;
  }

  void add_steps(const fs::path& log) {
    const bool rules_are_complete = read_ninja_files(log.parent_path());
    const std::vector<NinjaStep> steps = read_ninja_log(log);
    const bool has_outputs = std::ranges::any_of(steps, [](auto& step) { return is_there(step.outputs[0]); });
    for (const NinjaStep& step : steps) {
      // By-products, such as a list of a program's tests, are named after the real output.
      const fs::path& output = *std::ranges::min_element(step.outputs, {}, [&](const fs::path& path) {
        return std::tuple(rules_.find(path) == nullptr, !is_object_file(path),
                          path.filename().native().size());
      });
      const BuildRules::Rule* rule = rules_.find(output);
      if ((rules_are_complete && !rule) || (has_outputs && !is_there(output)))
        dead_.insert(output);
      else if (!is_bookkeeping(output) && !std::ranges::contains(step.outputs, own_output_))
        jobs_[output] = {.kind = kind_of(output, rule),
                         .output = output,
                         .source = rule ? rule->source : "",
                         .directory = log.parent_path(),
                         .logged = true,
                         .start = step.start,
                         .duration = step.duration};
    }
  }

  // Empty if nothing knows of one.
  fs::path object_of(fs::path trace) const {
    if (trace.extension() == ".gz") trace.replace_extension();
    for (const std::string_view extension : kObjectExtensions) {
      const fs::path object = fs::path(trace).replace_extension(extension);
      if (jobs_.contains(object) || dead_.contains(object) || rules_.find(object) || is_there(object))
        return object;
    }
    return {};
  }

  bool left_cmake_build(const fs::path& object) const {
    const auto owns = [&](const fs::path& top) { return is_inside(object, top); };
    return object.native().contains(".dir/") && std::ranges::any_of(cmake_trees_, owns);
  }

  void add_trace(const fs::path& trace) {
    const fs::path object = object_of(trace);
    const BuildRules::Rule* rule = rules_.find(object);
    if (dead_.contains(object) || (!rule && !jobs_.contains(object) && left_cmake_build(object))) return;
    BuildJob& job = jobs_[object.empty() ? trace : object];
    if (!job.trace.empty()) return;  // A compressed copy.
    job.trace = trace;
    job.output = object;
    if (!rule) return;
    job.source = rule->source;
    job.directory = rule->directory;
  }

  void mark_orphans() {
    const auto standing = [&](const BuildJob& job) {
      return rules_.find(job.output) ? 2 : !job.output.empty();
    };
    std::map<fs::path, int> best_in_folder;
    for (const auto& [path, job] : jobs_) {
      int& best = best_in_folder[path.parent_path()];
      if (!job.trace.empty()) best = std::max(best, standing(job));
    }
    for (auto& [path, job] : jobs_)
      job.orphan = !job.logged && standing(job) < best_in_folder[path.parent_path()];
  }

  fs::path own_output_;
  std::vector<fs::path> traces_, logs_, cmake_trees_;
  BuildRules rules_;
  std::set<fs::path> dead_;
  std::map<fs::path, BuildJob> jobs_;
};

}  // namespace

std::vector<BuildJob> find_build_jobs(const fs::path& directory, const fs::path& own_output) {
  if (std::error_code ignored; !fs::is_directory(directory, ignored))
    throw Error("'{}' is not a folder; name the build directory", directory.native());
  const fs::path own = own_output.empty() ? own_output : fs::weakly_canonical(fs::absolute(own_output));
  return Survey(fs::canonical(directory), own).jobs();
}

}  // namespace xraykit
