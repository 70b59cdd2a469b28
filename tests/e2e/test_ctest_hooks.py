"""From ctest to a report: names, verdicts, and one report for each way of running."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import tools
from support.cmake import ONE_TEST, VERSIONS, Project, flat, verdicts

AWKWARD_NAMES = ["a/b", "a_b", "A_B", "x[1", "ns::case", "two words", "naïve ✓", "..", "n" * 300, "n" * 301,
                 'say "hi"', "<script>"]

SUITE = r"""
    add_executable(work work.c)
    add_custom_command(OUTPUT generated.txt COMMAND work 9 COMMAND touch generated.txt)
    add_custom_target(generate ALL DEPENDS generated.txt)
    add_test(NAME passes COMMAND work 3)
    add_test(old_signature work 4)
    add_test(NAME fails COMMAND work 5 1)
    add_test(NAME aborts COMMAND work 6 abort)
    add_test(NAME hangs COMMAND work 7 hang)
    add_test(NAME script_hangs COMMAND sh -c "./work 1 hang; true")
    add_test(NAME skips COMMAND work 8 77)
    add_test(NAME disabled COMMAND work)
    add_test(NAME missing COMMAND no-such-program)
    add_test(NAME fails_as_expected COMMAND work 1 1)
    add_test(NAME crashes_unexpectedly COMMAND work 1 abort)
    add_test(NAME two_programs COMMAND sh -c "./work 10 && ./work 20")
    add_test(NAME lists_its_folder COMMAND sh -c [[./work 3 && ls "${XRAYKIT_DIR:-.}"]])
    add_test(NAME no_program COMMAND true)
    add_test(NAME bare_environment COMMAND env -i ./work 1)
    add_test(NAME environment COMMAND sh -c "./work 2 && test $MINE = kept")
    add_test(NAME arguments COMMAND work 0 print "" "a$<SEMICOLON>b" "[x" [[${y}]])
    add_test(NAME imitates_the_log COMMAND cat "${CMAKE_SOURCE_DIR}/imitation.txt")
    add_test(NAME twin COMMAND work 100)
    set_tests_properties(hangs script_hangs PROPERTIES TIMEOUT 1)
    set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)
    set_tests_properties(disabled PROPERTIES DISABLED ON)
    set_tests_properties(fails_as_expected crashes_unexpectedly PROPERTIES WILL_FAIL ON)
    set_tests_properties(environment PROPERTIES ENVIRONMENT MINE=kept)
    if(NOT CMAKE_VERSION VERSION_LESS 3.22)
      set_tests_properties(environment PROPERTIES ENVIRONMENT MINE=ke
                           ENVIRONMENT_MODIFICATION MINE=string_append:pt)
    endif()
    set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILE "${CMAKE_SOURCE_DIR}/more_tests.cmake")
    add_subdirectory(sub)
"""
FILES = {
    "sub/CMakeLists.txt": "add_test(NAME below COMMAND work 11)\nadd_test(NAME twin COMMAND work 200)\n",
    "imitation.txt": '<end of output>\nTest time = 9.00 sec\nTest Failed.\n"fake" time elapsed: 0\n\n'
                     '1/1 Testing: fake\n1/1 Test: fake\n'
                     '<end of output>\nTest Failed.\n"fake" time elapsed: 0\n',
    # Declared at ctest time, as discovered tests are.
    "more_tests.cmake": "".join(f"add_test([==[{name}]==] ./work {30 + index})\n"
                                for index, name in enumerate(AWKWARD_NAMES + ["a;b"])) + """
add_test(exact ./work 0 print "" "a;b" "[x" [[${y}]])
set_tests_properties(exact PROPERTIES PASS_REGULAR_EXPRESSION [[^<><a.b><.x><.{y}>\n?$]])
""",
}


@pytest.fixture(scope="module", params=VERSIONS)
def version(request):
    return request.param


@pytest.fixture(scope="module")
def built(version, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("a suite"), version).write(SUITE, FILES)
    project.configure(compiler=tools.CLANG)
    project.build()
    return project


@pytest.fixture(scope="module")
def whole_run(built, version, tmp_path_factory):
    """A copy of the report of every test, and what ctest printed."""
    assert not built.kept_recordings() and not built.report.exists()
    result = built.ctest("-j4", status=8)
    copy = Project(tmp_path_factory.mktemp("whole"), version)
    shutil.copytree(built.report, copy.report)
    copy.output = result.output
    return copy


def test_verdicts_are_those_of_a_plain_build(whole_run, version, tmp_path):
    plain = Project(tmp_path, version).write(SUITE, FILES)
    plain.configure(switch=None, module=None)
    plain.build()
    assert verdicts(whole_run.output) == verdicts(plain.ctest("-j4", status=8).output)


def test_statuses_come_from_ctest(whole_run):
    statuses = whole_run.statuses()
    failed = {"fails", "aborts", "hangs", "script_hangs", "missing", "crashes_unexpectedly"}
    assert {name for name, status in statuses.items() if status == "failed"} == failed
    assert {name for name, status in statuses.items() if status == "skipped"} == {"skips", "disabled"}
    assert set(statuses.values()) == {"passed", "failed", "skipped"}
    assert statuses["exact"] == statuses["environment"] == "passed"
    assert "fake" not in statuses


def test_each_test_has_its_own_calls(whole_run):
    expected = {"passes": 3, "old_signature": 4, "fails": 5, "aborts": 6, "hangs": 7, "skips": 8, "below": 11,
                "two_programs": 30, "environment": 2, "twin": 100, "sub / twin": 200,
                "no_program": None, "bare_environment": None}
    assert {name: whole_run.counts(name).get("step") for name in expected} == expected


def test_awkward_names_stay_apart(whole_run):
    names = AWKWARD_NAMES + ["a;b"]
    assert [whole_run.counts(name)["step"] for name in names] == list(range(30, 30 + len(names)))


def test_the_summary_shows_where_tests_stopped(whole_run):
    summary = (whole_run.report / "summary.txt").read_text()
    assert "give_up" in summary and "wait_for_ever" in summary
    assert whole_run.output.count(summary.splitlines()[0]) == 1


@pytest.mark.parametrize("test", ["hangs", "script_hangs"])
def test_a_hung_call_lasts_until_the_timeout(whole_run, test):
    assert whole_run.functions(test)["wait_for_ever"]["total_ns"] > 50e6


def test_sources_are_named_from_the_project_root(whole_run):
    assert whole_run.functions("passes")["step"]["file"] == "work.c"


def test_recordings_are_deleted_after_the_report(whole_run, built):
    assert built.kept_recordings() == []


def test_a_green_run_after_a_red_one_holds_nothing_of_it(whole_run, built):
    built.ctest("-R", "^fails$", status=8)
    built.ctest("-R", "^passes$")
    assert built.statuses() == {"passes": "passed"}
    assert built.counts("passes")["step"] == 3
    assert (built.binary / "xray-report.previous/summary.json").exists()


def test_listing_tests_makes_no_report(whole_run, built):
    def tree():
        return {path: path.stat().st_mtime_ns for path in built.binary.rglob("*")
                if "Testing" not in path.parts and path.name != "runs"}
    before = tree()
    assert json.loads(built.ctest("--show-only=json-v1").stdout)["tests"]
    assert "xraykit" not in built.ctest("-N").stderr
    assert tree() == before


@pytest.mark.parametrize("arguments, below, status, steps", [
    (["-R", "^passes$", "--repeat", "until-fail:3"], ".", 0, {"passes": 3}),
    (["-R", "^(fails|skips)$", "--stop-on-failure"], ".", 8, {"fails": 5}),
    (["-R", "^fails$", "-T", "Test"], ".", None, {"fails": 5}),
    ([], "sub", 0, {"below": 11, "sub / twin": 200}),
])
def test_each_way_of_running_reports_once(whole_run, built, arguments, below, status, steps):
    (built.binary / "DartConfiguration.tcl").write_text(f"BuildDirectory: {built.binary}\n")
    output = built.ctest(*arguments, below=below, status=status).output
    assert {name: built.counts(name)["step"] for name in built.tests()} == steps
    assert built.statuses().get("fails", "failed") == "failed"
    assert output.count((built.report / "summary.txt").read_text().splitlines()[0]) == 1


def test_a_preset_reports(whole_run, built):
    (built.source / "CMakePresets.json").write_text(json.dumps({
        "version": 2,
        "configurePresets": [{"name": "c", "generator": "Ninja", "binaryDir": str(built.binary)}],
        "testPresets": [{"name": "t", "configurePreset": "c", "filter": {"include": {"name": "^below$"}}}]}))
    built.tool("ctest", "--preset", "t", cwd=built.source)
    assert built.statuses() == {"below": "passed"}


def test_two_runs_at_once_stay_apart(whole_run, built):
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(built.ctest, "-R", "^hangs$", status=8)
        quick = pool.submit(built.ctest, "-R", "^passes$")
    assert "wait_for_ever" in slow.result().output and "wait_for_ever" not in quick.result().output
    # Old versions of ctest share one log, so a name may be lost; the recordings must stay apart all the same.
    reports = [json.loads((folder / "summary.json").read_text()) for folder in built.binary.glob("xray-report*")]
    assert sorted((sum(test["traced"] for test in report["tests"]),
                   any(row["name"] == "wait_for_ever" for row in report["functions"]))
                  for report in reports) == [(1, False), (1, True)]


@pytest.mark.parametrize("mode", ["xray-basic", "xray-fdr", "xray-profiling"])
def test_an_xray_mode_gives_the_usual_report(whole_run, built, mode):
    every_call = "func_duration_threshold_us=0"
    result = built.ctest("-V", "-R", "^lists_its_folder$", env={
        "XRAY_OPTIONS": f"patch_premain=true xray_mode={mode}",
        "XRAY_BASIC_OPTIONS": every_call, "XRAY_FDR_OPTIONS": every_call})
    assert "xray-log.work." in result.stdout
    assert built.counts("lists_its_folder")["step"] == 3
    assert not list(built.binary.rglob("xray-log.*"))


@pytest.fixture
def project(tmp_path, version):
    return Project(tmp_path, version)


def test_tests_enabled_only_in_a_subdirectory(project):
    project.write("add_subdirectory(sub)", testing=False, files={
        "sub/CMakeLists.txt": "enable_testing()\n" + ONE_TEST.replace("work.c", "../work.c")})
    project.configure(generator="Unix Makefiles")
    project.build()
    project.ctest(below="sub")
    assert project.counts("work")["step"] == 3


@pytest.mark.parametrize("name", ["CTestCustom.cmake", "CTestCustom.ctest"])
def test_the_users_own_hook_survives_on_and_off(project, name):
    own = 'set(CTEST_CUSTOM_POST_TEST "echo their-hook")'
    project.write(ONE_TEST + f"configure_file({name} {name} COPYONLY)", {name: own})
    project.configure()
    project.reconfigure()
    project.build()
    assert "their-hook" in project.ctest().output
    assert project.statuses() == {"work": "passed"}
    assert (project.binary / name).read_text().count("StartRun") == 1
    project.reconfigure("-DSANITIZER=off")
    assert {path.name: path.read_text() for path in project.binary.glob("CTestCustom*")} == {name: own}


def test_a_generated_custom_file_gets_a_warning(project):
    project.write(ONE_TEST + 'file(GENERATE OUTPUT CTestCustom.cmake CONTENT "")')
    assert "there will be no report" in project.run_all().output
    assert project.kept_recordings() == []


def test_a_project_may_override_add_test_too(project):
    project.write(
        ONE_TEST + "set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_SOURCE_DIR}/own.cmake)",
        {"own.cmake": "function(add_test name)\n_add_test(own.${name} ${ARGN})\nendfunction()\n"})
    project.run_all()
    assert project.counts("own.work")["step"] == 3


def test_a_nested_ctest_reports_its_own_tests(project, tmp_path, version):
    inner = Project(tmp_path / "inner", version).write(ONE_TEST)
    inner.configure()
    inner.build()
    project.write(ONE_TEST.replace("NAME work", "NAME first") +
                  f"add_test(NAME outer COMMAND ${{CMAKE_CTEST_COMMAND}} WORKING_DIRECTORY {inner.binary})")
    project.run_all()
    assert project.statuses() == {"first": "passed", "outer": "passed"}
    assert {name: inner.counts(name)["step"] for name in inner.tests()} == {"work": 3}


def test_a_missing_analyzer_leaves_the_verdict_alone(project, tmp_path):
    prefix = shutil.copytree(tools.PREFIX, tmp_path / "moved prefix")
    project.write(ONE_TEST).configure(module=prefix / "share/xraykit/cmake/XRayKit.cmake")
    project.build()
    project.ctest()
    assert project.counts("work")["step"] == 3
    shutil.rmtree(prefix)
    assert "the tests run untraced" in project.ctest().output


def test_a_failed_report_keeps_the_recordings_and_the_verdict(project):
    project.write(ONE_TEST)
    project.report.mkdir(parents=True)
    (project.report / "mine.txt").write_text("precious")
    assert "the recordings are kept in" in project.run_all().output
    kept = project.kept_recordings()
    assert kept and (project.report / "mine.txt").read_text() == "precious"
    shutil.rmtree(project.report)
    project.ctest()
    assert project.counts("work")["step"] == 3
    assert project.kept_recordings() == kept


def test_a_baseline_is_copied_and_fails_the_run_only_if_asked(project):
    project.write("add_executable(work work.c)\nadd_test(NAME work COMMAND sh -c \"./work $STEPS\")")
    project.configure()
    project.build()
    project.ctest(env={"STEPS": 10000})
    project.reconfigure(env={"XRAYKIT_BASELINE": project.report})
    assert "baseline" in project.ctest(env={"STEPS": 50000}).output.lower()
    project.reconfigure("-DXRAYKIT_FAIL_ON=calls=5%")
    project.ctest(env={"STEPS": 50000}, status=8)
    project.ctest(env={"STEPS": 10000})

    assert "like calls=5%" in flat(project.reconfigure("-DXRAYKIT_FAIL_ON=cals=5", status=1).stderr)
    assert "Set XRAYKIT_BASELINE" in flat(project.reconfigure("-DXRAYKIT_BASELINE=", "-DXRAYKIT_FAIL_ON=calls=5%",
                                                              status=1).stderr)
    assert "not a report folder" in flat(project.reconfigure("-DXRAYKIT_BASELINE=/", status=1).stderr)


def test_discovered_tests_are_named(project):
    project.write("""
        find_package(doctest REQUIRED)
        include(GoogleTest)
        include(${doctest_DIR}/doctest.cmake)
        add_executable(lister lister.c)
        gtest_discover_tests(lister TEST_PREFIX built. DISCOVERY_TIMEOUT 60)
        gtest_discover_tests(lister TEST_PREFIX late. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
        doctest_discover_tests(lister)
        if(COMMAND discover_tests)
          discover_tests(COMMAND lister DISCOVERY_ARGS --list-test-cases DISCOVERY_MATCH "^(.+)$"
                         TEST_NAME "native/\\\\1" TEST_ARGS "\\\\1" TEST_PROPERTIES LABELS x)
        endif()
    """, languages="C CXX", files={"lister.c": r"""
        #include <stdio.h>
        #include <string.h>
        static void list(const char* text) { puts(text); }
        static void run_case(void) {}
        int main(int argc, char** argv) {
          for (int i = 1; i < argc; ++i) {
            if (strcmp(argv[i], "--gtest_list_tests") == 0) return list("Suite.\n  Case"), 0;
            if (strcmp(argv[i], "--list-test-cases") == 0) return list("a case"), 0;
          }
          run_case();
        }
    """})
    project.run_all()
    expected = {"built.Suite.Case", "late.Suite.Case", "a case"}
    if not project.bin:
        expected.add("native/a case")
    assert {name: project.counts(name) for name in project.tests()} == {
        name: {"main": 1, "run_case": 1} for name in expected}
