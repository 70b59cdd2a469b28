"""Short GoogleTest tests of nlohmann/json at -O0: ctest with the switch and its report, beside a plain ctest."""

import os
import shutil
from functools import partial
from pathlib import Path

from .measure import PREFIX, XRAYKIT, Job, Row, compare, execute

PRELUDE = """
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
using nlohmann::json;
static void check(int n) {
  const json order = {{"id", n}, {"items", {1, 2, n}}, {"name", "x" + std::to_string(n)}};
  EXPECT_EQ(json::parse(order.dump())["id"].get<int>(), n);
}
"""
CASES = """
struct Orders : testing::TestWithParam<int> {};
TEST_P(Orders, Case) { check(GetParam()); }
INSTANTIATE_TEST_SUITE_P(All, Orders, testing::Range(0, std::atoi(std::getenv("CASES"))));
"""
PROJECT = """
cmake_minimum_required(VERSION 4.4)
project(orders CXX)
find_package(GTest REQUIRED)
enable_testing()
link_libraries(GTest::gtest_main)
add_executable(tests tests.cpp)
add_executable(cases cases.cpp)
if(AS_CASES)
  add_test(NAME cases COMMAND cases)
  set_tests_properties(cases PROPERTIES ENVIRONMENT CASES=${COUNT})
else()
  foreach(number RANGE 1 ${COUNT})
    math(EXPR case "${number} % ${WRITTEN}")
    add_test(NAME t${number} COMMAND tests --gtest_filter=Orders.Case${case})
  endforeach()
endif()
"""


def write_project(folder: Path, written: int) -> None:
    tests = "".join(f"TEST(Orders, Case{number}) {{ check({number}); }}\n" for number in range(written))
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"tests.cpp": PRELUDE + tests, "cases.cpp": PRELUDE + CASES, "CMakeLists.txt": PROJECT}.items():
        if not (folder / name).exists() or (folder / name).read_text() != text:
            (folder / name).write_text(text)


def megabytes(folder: Path) -> str:
    return f"{sum(path.stat().st_blocks for path in folder.rglob('*')) * 512 / 1e6:,.0f} MB"


def fresh(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    os.sync()


def measure(folder: Path, written: int, count: int, as_cases: bool) -> Row:
    for switch in ("off", "xray"):
        execute(Job(["cmake", "-G", "Ninja", "-S", folder, "-B", folder / switch, f"-DSANITIZER={switch}",
                     f"-DCMAKE_PROJECT_INCLUDE={PREFIX}/share/xraykit/cmake/XRayKit.cmake",
                     f"-DWRITTEN={written}", f"-DCOUNT={count}", f"-DAS_CASES={as_cases}"], env={"CXX": "clang++-22"}))
        execute(Job(["ninja", "-C", folder / switch]))
    report, merged = folder / "xray/xray-report", folder / "merged"
    jobs = {"Plain ctest": Job(["ctest", "-Q"], cwd=folder / "off"),
            "Traced and reported": Job(["ctest", "-Q"], cwd=folder / "xray",
                                       before=partial(fresh, report, report.with_suffix(".previous"))),
            "diff": Job([XRAYKIT, "diff", report, report]),
            "merge": Job([XRAYKIT, "merge", report, "-o", merged], before=partial(fresh, merged)),
            "explain": Job([XRAYKIT, "explain", report])}
    costs = compare(list(jobs.values()), rounds=2 if count <= written else 1)
    row = {"Size": f"{count:,} {'cases' if as_cases else 'tests'}", **dict(zip(jobs, map(str, costs))),
           "Times plain": f"{costs[1].seconds / costs[0].seconds:.1f}", "On disk": megabytes(report)}
    fresh(report, merged)
    return row


def run(scratch: Path, quick: bool) -> list[Row]:
    folder, written = scratch / "report", 30 if quick else 1000
    write_project(folder, written)
    return [measure(folder, written, count, as_cases)
            for as_cases in (False, True) for count in (written, 10 * written)]
