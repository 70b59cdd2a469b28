// Why a test failed, in sentences and stacks. The summary, `xraykit explain` and the page all show this.
#pragma once

#include <map>

#include "model/run.h"

namespace xraykit {

struct Finding {
  std::string kind;  // "crash", "assertion", "deadlock", "thread": docs/failures.md lists them.
  std::string text;  // Reads on from the test's name: "crashed with SIGSEGV (address not mapped: 0x0)".
  std::vector<std::string> details;
  uint32_t pid = 0;
  std::vector<uint32_t> tids;
  std::string place;  // The process and the thread, where there are several.
  Stack stack;
  bool stack_is_recorded = false;  // It has only instrumented calls, and is not the real stack.
  Stack thrown_at;
  LastCalls last_calls;
  bool is_aside = false;  // A bystander, or a child that may have been meant to die.
};

// Something that tells a test's failing runs from its passing ones.
struct Difference {
  std::string kind;  // "reached", "skipped", "order" and so on.
  std::string text;
  std::vector<std::string> functions;
  uint32_t in_failing = 0, in_passing = 0;  // How many runs of each kind it is true of.
};

struct History {
  bool is_flaky = false;  // Otherwise it is newly failing: it passed only in a baseline.
  uint32_t failing = 0, passing = 0;
  uint32_t compared_failing = 0, compared_passing = 0;
  std::vector<Difference> differences;  // The most telling first.

  // "flaky", "newly failing".
  std::string_view word() const { return is_flaky ? "flaky" : "newly failing"; }
};

struct Explanation {
  Test test;  // Its verdict and its processes. For a test with rounds, the first that failed.
  std::vector<Finding> findings;
  std::optional<History> history;
  std::map<std::string, std::map<uint32_t, std::string>>
      sources;  // By file and line, where they are allowed.
};

}  // namespace xraykit
