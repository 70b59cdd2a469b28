"""XRAYKIT_TIME_TRACE_FILE: one variable, and a finished file when the program has ended."""

import gzip
import json
import re
import subprocess

from support import browser, tools


def trace(folder, name, *command, status=0, **variables):
    result = tools.run(*command, env={"XRAYKIT_TIME_TRACE_FILE": name, **variables}, cwd=folder, status=status)
    return result.stderr


def load(path):
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if ".gz" in path.name else data)["traceEvents"]


def total(path, function):
    return sum(event["args"]["count"] for event in load(path) if event["name"] == f"Total {function}")


def spans(path, function):
    return sum(event["name"] == function for event in load(path))


def names(folder):
    return sorted(re.sub(r"\d{2,}", "PID", path.name) for path in folder.iterdir())


def test_the_file_is_complete_and_alone(scenarios, tmp_path):
    for calls in (5000, 7):
        assert trace(tmp_path, "t.json", scenarios, "leaf", calls) == ""
        assert names(tmp_path) == ["t.json"] and total(tmp_path / "t.json", "leaf") == calls


def test_gzip_opens_in_speedscope(scenarios, tmp_path):
    trace(tmp_path, "t.json.gz", scenarios, "wrappers")
    assert spans(tmp_path / "t.json.gz", "busy") == 3
    assert browser.open_in_speedscope(tmp_path / "t.json.gz")


def test_granularity(scenarios, tmp_path):
    trace(tmp_path, "fine.json", scenarios, "leaf", 5000, XRAYKIT_TIME_TRACE_GRANULARITY="0")
    trace(tmp_path, "coarse.json", scenarios, "leaf", 5000, XRAYKIT_TIME_TRACE_GRANULARITY="60s")
    assert [spans(tmp_path / name, "leaf") for name in ("fine.json", "coarse.json")] == [5000, 0]
    assert total(tmp_path / "coarse.json", "leaf") == 5000
    message = trace(tmp_path, "bad.json", scenarios, "leaf", 1, XRAYKIT_TIME_TRACE_GRANULARITY="soon")
    assert "XRAYKIT_TIME_TRACE_GRANULARITY" in message and "soon" in message
    assert total(tmp_path / "bad.json", "leaf") == 1


def test_children_that_exit_or_exec_write_their_own(scenarios, tmp_path):
    assert trace(tmp_path, "t.json.gz", scenarios, "children") == ""
    assert names(tmp_path) == ["t.json.gz"] + ["t.json.gz.PID"] * 3 + ["t.json.gz.PID.1"]
    assert sum(total(path, "leaf") for path in tmp_path.iterdir()) == 4


def test_programs_that_one_script_runs_in_turn_keep_theirs(scenarios, tmp_path):
    trace(tmp_path, "t.json", "sh", "-c", '"$0" leaf 1; "$0" leaf 2; :', scenarios)
    assert names(tmp_path) == ["t.json", "t.json.PID"]
    assert [total(path, "leaf") for path in sorted(tmp_path.iterdir())] == [1, 2]


def test_a_folder(scenarios, tmp_path):
    trace(tmp_path, ".", scenarios, "leaf", 1)
    trace(tmp_path, "new/", scenarios, "leaf", 1)
    assert names(tmp_path) == ["new", "scenarios.PID.time-trace.json"]
    assert names(tmp_path / "new") == ["scenarios.PID.time-trace.json"]


def test_a_concurrent_process_and_a_dead_one_lose_nothing(scenarios, tmp_path):
    with subprocess.Popen([scenarios, "hang"], env=tools.environment(XRAYKIT_TIME_TRACE_FILE="t.json"), cwd=tmp_path,
                          stdout=subprocess.PIPE) as hung:
        hung.stdout.readline()
        trace(tmp_path, "t.json", scenarios, "leaf", 2)
        hung.kill()
    assert names(tmp_path) == ["t.json.PID", "t.json.xraykit"]
    trace(tmp_path, "t.json", scenarios, "leaf", 3)
    tools.xraykit("convert", tmp_path / f"t.json.{hung.pid}.xraykit", "--output-format=time_trace",
                  "-o", tmp_path / "dead.json")
    assert total(tmp_path / "dead.json", "hang") == 1 and total(tmp_path / "t.json", "leaf") == 3


def test_beside_a_recording_folder(scenarios, tmp_path):
    trace(tmp_path, "t.json", scenarios, "leaf", 9, XRAYKIT_DIR="recordings")
    assert names(tmp_path) == ["recordings", "t.json"]
    assert total(tmp_path / "t.json", "leaf") == tools.account(tmp_path / "recordings")["leaf"]["count"] == 9


def test_a_failing_analyzer_keeps_the_recording_and_the_status(scenarios, tmp_path):
    message = trace(tmp_path, "t.json", scenarios, "leaf", 9, XRAYKIT_ANALYZER="/bin/false")
    assert "xraykit convert" in message and names(tmp_path) == ["t.json.xraykit"]
