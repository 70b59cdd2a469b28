#include "launch/run/hand_over.h"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "launch/process.h"
#include "support/mapped_file.h"
#include "support/monotonic_clock.h"
#include "support/output.h"

// Paths and names need not be UTF-8, which CBOR, unlike JSON text, lets pass.
namespace xraykit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, key, text, count, lower_bound)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunnerTiming, test_nanoseconds, step_nanoseconds, runner_pid, timed_out,
                                   interrupted, ended_at, wait_status)

static void to_json(nlohmann::json& json, const Notes& notes) { json = notes.all(); }

static void from_json(const nlohmann::json& json, Notes& notes) {
  for (const nlohmann::json& note : json) notes.add(note.get<Note>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestRun, name, status, retried, is_fixture, provides, needs, timing,
                                   recordings, notes, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GateSettings, limits, ignored_tests, ignored_functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReportRequest, tests, project_root, build_trace, baseline, gate, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FinishedRun, request, folders)

namespace fs = std::filesystem;

bool hand_over(const FinishedRun& run) {
  const char* recordings = std::getenv("XRAYKIT_DIR");
  if (recordings == nullptr || fs::path(recordings).filename() != kLooseRecordings) return false;
  const fs::path folder = fs::path(recordings).parent_path() / kHandedOver;
  if (!fs::is_directory(folder)) return false;
  std::string bytes;
  nlohmann::json::to_cbor(run, bytes);
  Output file(folder / fmt::format("{:020}-{}.cbor", monotonic_now(), ::getpid()));
  file.write(bytes);
  file.commit();
  return true;
}

std::vector<FinishedRun> read_handed_over(const fs::path& run_folder) {
  std::error_code absent;
  const std::set<fs::path> files(fs::directory_iterator(run_folder / kHandedOver, absent), {});
  std::vector<FinishedRun> runs;
  for (const fs::path& file : files)
    if (file.extension() == ".cbor") runs.push_back(nlohmann::json::from_cbor(MappedFile(file).bytes()));
  return runs;
}

}  // namespace xraykit
