"""Work is told from waiting, and the waits that held a test up from those that did not.

The programs sleep or compute for 200 ms by the kernel's own clocks, so these bounds hold on a busy machine.
"""

import json
import subprocess

import pytest

from support import tools, tracing
from support.cmake import Project

LONG = 200e6


@pytest.fixture(scope="module")
def waits(compiler, tmp_path_factory):
    return tools.build(compiler, tmp_path_factory.mktemp("waits") / "waits", tracing.PROGRAMS / "waits.cpp")


def report_of(folder, *command, status=0):
    text = tools.xraykit("run", "-o", folder / "report", "--", *command, status=status).stderr
    return json.loads((folder / "report/summary.json").read_text()), text


def long_waits(test):
    return [(wait["kind"], wait["function"]) for wait in test["waits"] if wait["wait_ns"] > LONG / 2]


def test_an_idle_pool_is_neither_hot_nor_a_holdup(waits, tmp_path):
    summary, text = report_of(tmp_path, waits, "compute")
    (test,), rows = summary["tests"], tools.account(tmp_path / "report")
    assert summary["functions"][0]["name"] == "compute" and long_waits(test) == []
    assert rows["compute"]["cpu_ns"] == pytest.approx(LONG, rel=0.1) and rows["compute"]["wait_ns"] < LONG / 4
    assert test["cpu_ns"] == pytest.approx(LONG, rel=0.2)
    assert "by CPU time" in text and "computed" in text and "waited" not in text


@pytest.mark.parametrize("how, kind, function", [
    ("sleep", "sleep", "nap"), ("poll", "I/O", "poll_nothing"), ("join", "sleep", "nap"), ("child", "sleep", "nap"),
    ("program", "child", "run_child"), ("jump", "sleep", "nap_after_jump")])
def test_the_wait_that_held_a_test_up_counts_once(waits, how, kind, function, tmp_path):
    summary, text = report_of(tmp_path, waits, how)
    (test,) = summary["tests"]
    assert long_waits(test) == [(kind, function)]
    assert 0.8 * LONG < test["wait_ns"] <= test["duration_ns"] and test["cpu_ns"] < LONG / 4
    assert "waited" in text and "computed" not in text
    assert {kind, function} <= set(text.split("Waits that held tests up:\n")[1].splitlines()[0].split())
    assert tools.xraykit("report", tmp_path / "report").stdout.splitlines() == text.splitlines()[1:-1]


@pytest.mark.parametrize("watched", [True, False], ids=["watched", "alone"])
def test_waiting_for_a_processor_is_neither(waits, watched, tmp_path):
    one_processor = ["taskset", "-c", tools.run("sh", "-c", "taskset -cp $$").stdout.split()[-1].split("-")[0]]
    rival = subprocess.Popen([*one_processor, "sh", "-c", "while :; do :; done"])
    try:
        runner = [tools.XRAYKIT, "run", "-o", tmp_path / "out", "--"] if watched else []
        tools.run(*runner, *one_processor, waits, "compute", env={} if watched else {"XRAYKIT_DIR": tmp_path / "out"})
    finally:
        rival.kill()
        rival.wait()
    row = tools.account(tmp_path / "out")["compute"]
    assert row["wait_ns"] < LONG / 4 and row["cpu_ns"] == pytest.approx(LONG, rel=0.1)
    if row["self_ns"] < 1.1 * LONG:
        pytest.skip("the scheduler gave the rival next to no time")


def test_a_worker_that_outlives_a_case_is_not_its_time(waits, tmp_path):
    tests = {test["name"]: test for test in report_of(tmp_path, waits, "cases")[0]["tests"]}
    assert long_waits(tests["waits/sleeps"]) == [("sleep", "nap")]
    for name in ("waits/starts", "waits/wakes"):
        assert long_waits(tests[name]) == [] and tests[name]["traced_ns"] < tests["waits/sleeps"]["duration_ns"]
    assert sum(test["duration_ns"] for test in tests.values()) < 2 * tests["waits/sleeps"]["duration_ns"]


def test_ctest_tells_a_spinning_test_from_a_blocked_one(tmp_path):
    project = Project(tmp_path).write(f"""
        add_executable(waits {tracing.PROGRAMS / "waits.cpp"})
        target_compile_features(waits PRIVATE cxx_std_20)
        add_test(NAME spin COMMAND waits spin)
        add_test(NAME deadlock COMMAND waits deadlock)
        set_tests_properties(spin deadlock PROPERTIES TIMEOUT 1)
    """, {}, languages="CXX")
    project.configure()
    project.build()
    project.ctest(status=8)
    summary = json.loads((project.binary / "xray-report/summary.json").read_text())
    tests = {test["name"]: test for test in summary["tests"]}
    assert long_waits(tests["deadlock"]) == [("lock", "take_lock")] and tests["deadlock"]["cpu_ns"] < LONG / 4
    assert long_waits(tests["spin"]) == [] and tests["spin"]["cpu_ns"] > LONG / 2
