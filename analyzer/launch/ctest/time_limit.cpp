#include "launch/ctest/time_limit.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

// The test presets of a source tree, as cmake-presets(7) describes them. ctest has checked them already.
class Presets {
 public:
  Presets(const fs::path& source, const std::optional<std::string>& file) : source_(source) {
    for (const std::string& name : file ? Words{*file} : Words{"CMakeUserPresets.json", "CMakePresets.json"})
      read(source / name);
  }

  bool has(const std::string& name) const { return presets_.contains(name); }

  std::optional<double> time_limit(const std::string& name) const {
    const auto preset = presets_.find(name);
    if (preset == presets_.end()) return std::nullopt;
    if (const auto own = "/execution/timeout"_json_pointer; preset->second.contains(own))
      return preset->second.at(own).get<double>();
    // One name is visited as a list of one. The earlier parent wins.
    for (const nlohmann::json& parent : preset->second.value("inherits", nlohmann::json()))
      if (const auto inherited = time_limit(parent.get<std::string>())) return inherited;
    return std::nullopt;
  }

 private:
  void read(const fs::path& file) {
    if (!read_files_.insert(file.lexically_normal()).second) return;
    const auto json = nlohmann::json::parse(std::ifstream(file), nullptr, false, /*ignore_comments=*/true);
    if (!json.is_object()) return;
    for (const nlohmann::json& preset : json.value("testPresets", nlohmann::json()))
      presets_.emplace(preset.value("name", ""), preset);
    for (const nlohmann::json& included : json.value("include", nlohmann::json())) {
      std::string path = included.get<std::string>();
      replace_all(path, "${sourceDir}", source_.native());
      replace_all(path, "${fileDir}", file.parent_path().native());
      replace_all(path, "${hostSystemName}", "Linux");
      read(file.parent_path() / path);
    }
  }

  fs::path source_;
  std::set<fs::path> read_files_;
  std::map<std::string, nlohmann::json> presets_;
};

// include(CTest) puts DART_TESTING_TIMEOUT there.
double dashboard_time_limit(const fs::path& directory) {
  constexpr std::string_view kKey = "TimeOut:";
  for (const char* name : {"CTestConfiguration.ini", "DartConfiguration.tcl"}) {
    std::ifstream file(directory / name);
    for (std::string line; std::getline(file, line);)
      if (line.starts_with(kKey)) return std::atof(line.c_str() + kKey.size());
  }
  return 0;
}

// ctest's timer may start before its stopwatch, by as long as it takes to start other tests. So a timeout may
// be logged as a little less than the limit, and how much less is believed depends on what else is known.
double tolerance(double limit, std::optional<int> wait_status) {
  constexpr double kRounding = 0.005;
  if (!wait_status) return std::min(limit / 20, 0.05) + kRounding;
  constexpr std::array kCrashes = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
  const bool was_killed =
      WIFSIGNALED(*wait_status) && !std::ranges::contains(kCrashes, WTERMSIG(*wait_status));
  // One that ended by itself times out only if its children hold its output open to the end.
  return was_killed ? std::min(limit / 10, 0.25) + kRounding : 0;
}

}  // namespace

double default_time_limit(const Words& command, const fs::path& directory,
                          std::span<const fs::path> sources) {
  if (const double given = std::atof(option_value(command, "--timeout").value_or("").c_str()); given > 0)
    return given;
  if (const auto name = option_value(command, "--preset")) {
    for (const fs::path& source : sources) {
      const Presets presets(source, option_value(command, "--presets-file"));
      if (!presets.has(*name)) continue;
      if (const double limit = presets.time_limit(*name).value_or(0); limit > 0) return limit;
      break;
    }
  }
  return dashboard_time_limit(directory);
}

bool has_passed_stop_time(const Words& command) {
  constexpr double kLongestEndingSeconds = 60;
  const std::time_t now = std::time(nullptr);
  std::tm stop = *std::localtime(&now);
  const auto given = option_value(command, "--stop-time");
  if (!given || ::strptime(given->c_str(), "%H:%M:%S", &stop) == nullptr) return false;
  const double since = std::difftime(now, std::mktime(&stop));
  return since >= -1 && since < kLongestEndingSeconds;  // ctest counts in whole seconds.
}

bool may_have_been_killed(std::optional<int> wait_status) { return tolerance(1, wait_status) > 0; }

bool timed_out(const DeclaredTest& test, double default_limit, double seconds,
               std::optional<int> wait_status) {
  const auto reached = [&](double limit) {
    return limit > 0 && seconds + tolerance(limit, wait_status) >= limit;
  };
  const double limit = test.time_limit.value_or(default_limit);
  // A match restarts ctest's stopwatch. A test that ran far past such a limit was not under it.
  const auto stopped_at = [&](double further) { return reached(further) && seconds < further + 0.25; };
  return reached(limit) ||
         (may_have_been_killed(wait_status) && std::ranges::any_of(test.further_limits, stopped_at));
}

}  // namespace xraykit
