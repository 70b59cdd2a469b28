"""One suite of awkward tests, under plain `meson test` and under `xraykit run`, opted in and unmodified."""

import os
import signal
import subprocess

import pytest

from support import meson, processes, reports, tools

LONG = "0123456789" * 30
WORK = {
    "passes": 1, "fails": 2, "aborts": 3, "hangs": 4, "skips": 5, "meant to crash": 6, "exact output": 7,
    "two programs": 8, "script that execs": 9, "no program of ours": 0, "cleared environment": 0,
    "no variable": 10, "variable is 1": 11, "variable is 11": 21, "longer command": 12,
    "in another directory": 1, "twin a": 13, "twin b": 13, "suite:one / namesake": 14,
    "suite:two / namesake": 15, "gtest protocol": 16,
    "a/b": 22, "a;b": 24, "[a": 26, "../up": 28, 'näme "ü"': 30, LONG + "x": 32, LONG + "y": 34,
}
QUICK = {name: WORK[name]
         for name in ("passes", "no variable", "variable is 1", "variable is 11", "longer command")}
STATUS = dict.fromkeys(WORK, "passed") | {
    "fails": "failed", "aborts": "failed", "hangs": "failed", "skips": "skipped"}


@pytest.fixture(scope="module", params=meson.VERSIONS)
def version(request):
    return meson.VERSIONS[request.param]


def suite(factory, version, *options, **env):
    project = meson.Project(factory.mktemp("suite"), version).copy("tests/projects/meson")
    project.setup(*options, **env)
    return project


@pytest.fixture(scope="module")
def plain_results(tmp_path_factory, version):
    project = suite(tmp_path_factory, version)
    project.test(status=None)
    assert not project.report.exists()
    return project.results()


@pytest.fixture(scope="module")
def opted_in(tmp_path_factory, version):
    return suite(tmp_path_factory, version, SANITIZER="xray", CC=tools.CLANG)


@pytest.fixture(scope="module")
def unmodified(tmp_path_factory, version):
    return suite(tmp_path_factory, version, "-Dopt_in=false", **meson.wrapped_compilers("gcc"))


@pytest.fixture(params=["opted_in", "unmodified"])
def project(request, version):
    return request.getfixturevalue(request.param)


def notes_of(test):
    return {note["key"] for note in test["notes"]}


def test_plain_meson_test_reports_by_name_with_the_same_verdicts(opted_in, plain_results):
    output = opted_in.test(status=None).stdout
    assert opted_in.results() == plain_results
    twins = {"twin a | twin b": 26}
    assert opted_in.work() == {name: count for name, count in WORK.items() if "twin" not in name} | twins
    tests = reports.tests(opted_in.report)
    assert {test["status"] for test in tests.values()} == {"unknown"}
    assert "ambiguous_test" in notes_of(tests["twin a | twin b"])
    assert "no_trace" in notes_of(tests["cleared environment"]) & notes_of(tests["no program of ours"])
    assert len({test["directory"] for test in tests.values()}) == len(tests)
    assert reports.counts(opted_in.report, "passes") == {"main": 1, "work": 1, "left": 1, "right": 1}
    assert (opted_in.report / "summary.txt").read_text().splitlines()[-1] in output
    assert "give_up" in output and "wait_forever" in output
    assert opted_in.leftovers() == []


def test_run_adds_verdicts_and_durations(project, plain_results):
    result = project.test_under_run(status=None)
    assert project.results() == plain_results
    assert result.returncode == (3 if project.meson == meson.OLDEST else 1)
    assert project.work() == WORK
    tests = reports.tests(project.report)
    assert {name: test["status"] for name, test in tests.items()} == STATUS
    assert [name for name, test in tests.items() if test.get("timed_out")] == ["hangs"]
    rows = reports.load(reports.folder_of(project.report, "hangs") / "account.json")["functions"]
    waited = next(row["total_ns"] for row in rows if row["name"] == "wait_forever")
    assert 0.2e9 < waited <= tests["hangs"]["duration_ns"] and tests["hangs"]["duration_ns"] >= 2e9
    assert {row["file"] for row in rows} == {"subject.c", "library.c"}
    assert result.stderr.count(str(project.report)) == 1 and "xray-report" not in result.stdout
    assert (project.build / "meson-logs/testlog.junit.xml").read_text().count("<testcase") >= len(WORK) - 1
    assert project.leftovers() == []


@pytest.mark.parametrize("options, status, expected", [
    (["twin b"], 0, {"twin b": 13}),
    (["--suite", "quick", "--test-args=--extra"], 0, QUICK),
    (["--suite=red", "--maxfail", "1", "--num-processes", "1"], 1, {"fails": 2}),
    (["--repeat", "3", "passes", "twin a"], 0, {"passes": 1, "twin a": 13}),
    (["--wrap", "env 'MORE_WORK=100'", "--", "passes"], 0, {"passes": 101}),
    (["--logbase=", "variable is 1"], 0, {"variable is 1": 11}),
])
def test_run_covers_selections_repeats_and_wrappers(project, options, status, expected):
    project.test_under_run(*options, status=status)
    assert project.work() == expected


def test_the_last_test_allows_for_test_args_and_repeats(opted_in):
    opted_in.test("--suite=quick", "--suite=report", "--test-args=--extra", "--repeat=2")
    assert opted_in.work() == QUICK
    assert opted_in.work(opted_in.report.with_name("xray-report.previous")) == QUICK


@pytest.mark.parametrize("options, status, expected", [
    (["passes"], 0, {"passes": 1}),
    (["--suite=quick"], 0, QUICK),
    (["--suite=red", "--maxfail=1", "--num-processes=1"], 1, {"fails": 2}),
])
def test_plain_meson_test_reports_on_a_selection(opted_in, options, status, expected):
    result = opted_in.test(*options, status=status)
    assert opted_in.work() == expected
    assert (result.stdout + result.stderr).count(str(opted_in.report)) == 1 and opted_in.leftovers() == []


def test_plain_meson_test_reports_on_each_slice(opted_in):
    if opted_in.meson == meson.OLDEST:
        pytest.skip("--slice came with Meson 1.8")
    reported = {}
    for part in ("1/2", "2/2"):
        opted_in.test("--suite=quick", "--slice", part)
        assert 0 < len(opted_in.work()) < len(QUICK)
        reported |= opted_in.work()
    assert reported == QUICK


def test_listing_tests_leaves_the_last_report_alone(project):
    project.test_under_run("passes")
    listing = project.test_under_run("--list")
    assert "twin a" in listing.stdout and "report" not in listing.stdout and listing.stderr == ""
    assert project.work() == {"passes": 1}


@pytest.mark.parametrize("mode", ["xray-basic", "xray-fdr", "xray-profiling"])
def test_an_xray_mode_in_front_of_meson_test_gives_the_usual_report(opted_in, mode):
    opted_in.compile("meson-test-prereq")  # Or the code generator would obey XRAY_OPTIONS too.
    every_call = dict.fromkeys(["XRAY_BASIC_OPTIONS", "XRAY_FDR_OPTIONS"], "func_duration_threshold_us=0")
    opted_in.test("--suite=quick", "--suite=report", env={"XRAY_OPTIONS": f"xray_mode={mode}"} | every_call)
    assert opted_in.work() == QUICK
    assert list(opted_in.build.rglob("xray-log.*")) == []


def test_a_report_from_logs_with_a_threshold_says_that_calls_are_missing(opted_in):
    opted_in.test_under_run("passes", env={"XRAY_OPTIONS": "xray_mode=xray-basic",
                                           "XRAY_BASIC_OPTIONS": "func_duration_threshold_us=60000000"})
    assert opted_in.work() == {"passes": 0}
    assert reports.load(opted_in.report / "summary.json")["counts_are_lower_bounds"]


def start_hanging(project, marker, *ours):
    project.compile()
    tests = project.test_command("-t0", "--num-processes=1", "passes", "hangs")
    process = subprocess.Popen(
        [tools.XRAYKIT, "run", *ours, "--", *tests], env=tools.environment(HANG_MARKER=marker), text=True,
        start_new_session=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    processes.hanging(marker)
    return process


def test_ctrl_c_still_reports_and_a_run_at_the_same_time_stays_apart(unmodified, tmp_path):
    with start_hanging(unmodified, tmp_path / "hanging", "-o", tmp_path / "first") as first:
        try:
            unmodified.test_under_run("twin a", "fails", status=1)
        finally:
            os.killpg(first.pid, signal.SIGINT)
        assert "wait_forever" in first.communicate(timeout=60)[1]
    assert unmodified.work(tmp_path / "first") == {"passes": 1, "hangs": 4}
    assert [test["status"] for test in reports.tests(tmp_path / "first").values()].count("passed") == 1
    assert {name: test["status"] for name, test in reports.tests(unmodified.report).items()} == {
        "twin a": "passed", "fails": "failed"}
    assert not processes.is_running(processes.hanging(tmp_path / "hanging"))


def test_variables_that_are_not_utf8_lose_no_verdict(unmodified):
    result = unmodified.test_under_run("twin a", env={"ODD": "\udcff\\udc80 😀"}, status=None)
    assert reports.tests(unmodified.report)["twin a"]["status"] == "passed", result.stdout


def test_run_around_a_script_makes_one_report_of_what_the_last_test_saw(opted_in, tmp_path):
    script = '"$@" --suite=quick --suite=report'
    result = tools.xraykit("run", "--", "sh", "-c", script, "sh", *opted_in.test_command(), cwd=tmp_path)
    assert opted_in.work(tmp_path / "xray-report") == QUICK
    assert "xray-report" not in result.stdout
    assert opted_in.leftovers() == []
