#include "report/test_trace.h"

#include <doctest/doctest.h>

#include "fixtures.h"

using namespace xraykit;
using namespace xraykit::fixtures;

TEST_CASE("a test that left nothing is told why") {
  const Scratch scratch;
  write_text(scratch / "file", "");
  Symbolizer symbolizer;
  const auto notes = [&](const char* folder, TestStatus status = TestStatus::kPassed) {
    return read_test_trace({.status = status, .recordings = scratch / folder}, {}, symbolizer).notes.all();
  };
  CHECK(notes("never/made").at(0).key == "no_trace");
  CHECK(notes("file/recordings").at(0).key == "unwritable_folder");
  CHECK(notes("never/made", TestStatus::kSkipped).empty());
}
