#include "launch/ctest/rounds.h"

#include <algorithm>
#include <map>

#include "read/input.h"

namespace xraykit {

std::vector<Round> find_rounds(const std::filesystem::path& folder, uint32_t ctest_pid) {
  std::multimap<uint64_t, std::pair<Process, std::filesystem::path>> by_start;
  Notes said_when_they_are_read;
  if (std::error_code absent; is_directory(folder, absent))
    for (const Input& input : find_inputs({&folder, 1}, {.keep_going = true}, said_when_they_are_read)) {
      const Process process = peek_process(input);
      by_start.emplace(process.start, std::pair(process, input.path));
    }

  std::vector<Round> rounds;
  for (const auto& [start, found] : by_start) {
    const auto& [process, file] = found;
    const uint32_t test_pid = process.parent_pid == ctest_pid ? process.pid : process.test_pid;
    auto round = std::ranges::find(rounds, test_pid, &Round::test_pid);
    // A daemon has lost its ancestors, so it is taken to belong to the round that was under way.
    if (!rounds.empty() && (test_pid == 0 || rounds.back().test_pid == 0)) round = rounds.end() - 1;
    if (round == rounds.end()) round = rounds.emplace(round);
    round->files.push_back(file);
    if (test_pid != 0) round->test_pid = test_pid;
    if (process.pid == test_pid) round->exited = process.ending == Process::Ending::kExit;
    if (process.pid == test_pid || round->end == 0) round->end = process.end;
  }
  std::ranges::stable_sort(rounds, {}, &Round::end);
  return rounds;
}

}  // namespace xraykit
