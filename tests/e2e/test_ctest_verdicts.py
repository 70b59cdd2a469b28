"""Rounds, namesakes, timeouts and durations, none of which ctest's log gives as they are."""

import json
import time

import pytest

from support import reports, tools
from support.cmake import VERSIONS, Project

# `timed MS HOW [FILE]` calls step() 1,000 times, sleeps, and ends. With FILE, it ends so only if it can remove that.
TIMED = r"""
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static void step(void) {}
int main(int argc, char** argv) {
  for (int i = 0; i < 1000; ++i) step();
  if (argc > 3 && unlink(argv[3]) != 0) return 0;
  puts("started");
  fflush(stdout);
  usleep(atoi(argv[1]) * 1000);
  if (strcmp(argv[2], "abort") == 0) abort();
  if (strcmp(argv[2], "segv") == 0) *(volatile int*)0 = 0;
  return atoi(argv[2]);
}
"""


@pytest.fixture(params=VERSIONS)
def project(request, tmp_path):
    return Project(tmp_path, request.param)


def build(project, body, files=None):
    project.write("add_executable(timed timed.c)\nadd_executable(work work.c)\n" + body,
                  {"timed.c": TIMED, **(files or {})})
    project.configure()
    project.build()


def rounds(report):
    return [(test["name"], test.get("round"), test["status"], test["calls"])
            for test in reports.load(report / "summary.json")["tests"]]


@pytest.mark.parametrize("command, programs", [
    ("timed 0 1 once", 1), ('sh -c "./timed 0 0 && (./timed 0 1 once; exit $?)"', 2)], ids=["program", "script"])
def test_a_retry_is_a_round_of_its_own_and_passes_the_gate(project, command, programs):
    build(project, f"add_test(NAME t COMMAND {command})")
    project.ctest()
    project.reconfigure(f"-DXRAYKIT_BASELINE={project.report}", "-DXRAYKIT_FAIL_ON=calls=5%")
    (project.binary / "once").touch()
    output = project.ctest("--repeat", "until-pass:3").output
    assert rounds(project.report) == [("t", 1, "failed", 1001 * programs), ("t", 2, "passed", 1001 * programs)]
    assert "1 test (1 passed on a retry)" in output and "Gate passed" in output
    assert project.tests()["t"]["directory"] == "tests/t"
    project.ctest("--repeat", "until-fail:3")
    assert rounds(project.report) == [("t", number, "passed", 1001 * programs) for number in (1, 2, 3)]


def test_a_fixture_that_runs_in_each_shard_is_not_added_up(project, tmp_path):
    build(project, """
        add_test(NAME setup COMMAND work 1000)
        add_test(NAME a COMMAND work 1)
        add_test(NAME b COMMAND work 2)
        set_tests_properties(setup PROPERTIES FIXTURES_SETUP db)
        set_tests_properties(a b PROPERTIES FIXTURES_REQUIRED db)""")
    for name, selection in (("whole", "."), ("one", "^a$"), ("two", "^b$")):
        project.ctest("-R", selection)
        project.report.rename(tmp_path / name)
    tools.xraykit("merge", tmp_path / "one", tmp_path / "two", "-o", tmp_path / "merged",
                  "--baseline", tmp_path / "whole", "--fail-on", "calls=1%")
    assert [row for row in rounds(tmp_path / "merged") if row[0] == "setup"] == [
        ("setup", 1, "passed", 1001), ("setup", 2, "passed", 1001)]
    assert [name for name, test in reports.tests(tmp_path / "whole").items() if test.get("fixture")] == ["setup"]


def test_tests_of_one_name_stay_apart(project):
    build(project, "add_test(NAME t COMMAND work 1)\nadd_subdirectory(a)\nadd_subdirectory(b)", {
        "a/CMakeLists.txt": "add_test(NAME t COMMAND work 20 1)",
        "b/CMakeLists.txt": "add_test(NAME t COMMAND work 300)"})
    # CMake 3.20 cannot give them a folder each, and they are told apart by when they ended.
    project.ctest(*([] if "3.20" in str(project.bin) else ["-j3"]), status=8)
    assert rounds(project.report) == [("a / t", None, "failed", 21), ("b / t", None, "passed", 301),
                                      ("t", None, "passed", 2)]
    project.ctest("-I", "2,2", status=8)
    assert rounds(project.report) == [("a / t", None, "failed", 21)]
    project.ctest(below="b")
    assert rounds(project.report) == [("b / t", None, "passed", 301)]


def timed_out(project):
    return {name for name, test in project.tests().items() if test["timed_out"]}


def test_only_a_timeout_is_called_one(project):
    build(project, """
        include(CTest)
        foreach(how abort segv 1)
          add_test(NAME late_${how} COMMAND timed 2600 ${how})
          set_tests_properties(late_${how} PROPERTIES TIMEOUT 3)
        endforeach()
        add_test(NAME by_default COMMAND timed 60000 0)
        add_test(NAME untraced COMMAND sleep 60)
        add_test(NAME after_match COMMAND timed 60000 0)
        add_test(NAME unlimited COMMAND timed 1500 abort)
        set_tests_properties(after_match PROPERTIES TIMEOUT 50 TIMEOUT_AFTER_MATCH "0.5;started")
        # It starts first. For later ones, ctest's timer runs from before their start, which only a trace can show.
        set_tests_properties(untraced PROPERTIES TIMEOUT 0.5 COST 100)
        set_tests_properties(unlimited PROPERTIES TIMEOUT 0)""")
    project.reconfigure("-DDART_TESTING_TIMEOUT=1")
    output = project.ctest("-j8", status=8).output
    by_ctest = {line.split()[2 + line.startswith(tuple("0123456789"))] for line in output.splitlines()
                if "***Timeout" in line}
    assert timed_out(project) == by_ctest >= {"by_default", "untraced", "after_match"}


def test_the_last_timeout_option_and_a_stop_time(project):
    build(project, "add_test(NAME hangs COMMAND timed 60000 0)")
    project.ctest("--timeout", 50, "--timeout", 1, status=8)
    assert timed_out(project) == {"hangs"}
    project.ctest("--stop-time", time.strftime("%H:%M:%S", time.localtime(time.time() + 5)), status=8)
    assert timed_out(project) == {"hangs"}


def test_a_limit_that_a_preset_inherits(project):
    build(project, "add_test(NAME hangs COMMAND timed 60000 0)")
    (project.source / "CMakePresets.json").write_text("\ufeff" + json.dumps({
        "version": 2, "configurePresets": [{"name": "c", "generator": "Ninja", "binaryDir": str(project.binary)}],
        "testPresets": [{"name": "base", "hidden": True, "execution": {"timeout": 1}},
                        {"name": "t", "inherits": ["base"], "configurePreset": "c"}]}))
    project.tool("ctest", "--preset", "t", cwd=project.source, status=8)
    assert timed_out(project) == {"hangs"}


def test_a_test_that_was_not_run_says_why(project):
    build(project, """
        add_test(NAME setup COMMAND work 1 1)
        add_test(NAME dependent COMMAND work 1)
        add_test(NAME missing COMMAND no-such-program)
        set_tests_properties(setup PROPERTIES FIXTURES_SETUP db)
        set_tests_properties(dependent PROPERTIES FIXTURES_REQUIRED db)""")
    project.ctest(status=8)
    summary = (project.report / "summary.txt").read_text()
    assert "dependent: ctest did not run it. Failed test dependencies: setup" in summary
    assert "missing: ctest did not run it. Unable to find executable" in summary
    assert "SANITIZER" not in summary


def test_a_duration_is_the_recorded_one_or_is_marked_as_rounded(project):
    build(project, "add_test(NAME traced COMMAND timed 2 0)\nadd_test(NAME untraced COMMAND sleep 0.02)")
    project.ctest()
    traced, untraced = project.tests()["traced"], project.tests()["untraced"]
    (process,) = traced["processes"]
    assert traced["duration_ns"] == process["end_ns"] - process["start_ns"] or traced["duration_step_ns"] == 10e6
    assert untraced["duration_step_ns"] == 10e6 and untraced["duration_ns"] >= 20e6
    assert [line for line in (project.report / "summary.txt").read_text().splitlines()
            if "untraced" in line and "~" in line]


def test_a_limit_from_a_presets_file_and_not_from_the_tests_arguments(tmp_path):
    project = Project(tmp_path)
    build(project, 'add_test(NAME hangs COMMAND sh -c "exec ./timed 60000 0")')
    (project.source / "mine.json").write_text(json.dumps({
        "version": 2, "configurePresets": [{"name": "c", "generator": "Ninja", "binaryDir": str(project.binary)}],
        "testPresets": [{"name": "t", "configurePreset": "c", "execution": {"timeout": 1}}]}))
    project.tool("ctest", "--presets-file", "mine.json", "--preset", "t", "--", "--timeout", 50, cwd=project.source,
                 status=8)
    assert timed_out(project) == {"hangs"}
