"""A recording stays small, and what it estimates or keeps without a path still adds up."""

import json
import re

import pytest

from support import browser, tools, tracing


def size_of(recordings):
    return sum(path.stat().st_size for path in recordings.iterdir())


def assert_times_add_up(recordings):
    rows = tools.account(recordings)
    whole = rows["main"]["total_ns"]
    assert sum(row["self_ns"] for row in rows.values()) == pytest.approx(whole, rel=0.001)
    assert sum(tracing.paths(recordings, "time").values()) == whole
    for row in rows.values():
        assert 0 <= row["net_self_ns"] <= row["self_ns"] <= row["total_ns"] <= whole
        assert row["min_ns"] <= row["p50_ns"] <= row["p90_ns"] <= row["p99_ns"] <= row["max_ns"]


@pytest.mark.parametrize("options, note", [("timing=all", "folded_calls"), ("", "estimated_paths"),
                                           ("timed_calls=1000000000", "estimated_paths")])
def test_exploding_paths_keep_exact_counts(scenarios, options, note, tmp_path):
    recordings = tracing.record(tmp_path, scenarios, "explode", 20, options=f"max_size=2M {options}")
    found = tracing.counts(recordings)
    assert (found["left"], found["right"]) == (2 ** 20, 2 ** 20 - 1)
    assert size_of(recordings) <= 2 << 20
    assert note in tracing.notes(recordings) and "cut_short" not in tracing.notes(recordings)
    assert_times_add_up(recordings)


def test_exploding_paths_stay_under_32_mb_by_default(scenarios, tmp_path):
    assert size_of(tracing.record(tmp_path, scenarios, "explode", 23)) < 32e6


def test_deep_recursion_counts_its_time_once(scenarios, tmp_path):
    recordings = tracing.record(tmp_path / "recordings", scenarios, "recurse", 100000)
    rows = tools.account(recordings)
    assert rows["recurse"]["count"] == 100000
    assert rows["recurse"]["total_ns"] <= rows["main"]["total_ns"]
    flame = tools.xraykit("stack", recordings, "--all-stacks", "--stack-format=flame")
    assert len(flame.stdout) < 50e6 and re.search("flattened", flame.stderr)
    tools.xraykit("report", recordings, "-o", tmp_path / "report")


def test_short_threads_reuse_space(scenarios, tmp_path):
    recordings = tracing.record(tmp_path, scenarios, "threads", 10000)
    assert tracing.counts(recordings)["short_thread"] == 10000
    assert size_of(recordings) < 6e6


def test_wrappers_have_next_to_no_self_time(scenarios, tmp_path):
    recordings = tracing.record(tmp_path, scenarios, "wrappers")
    assert {path for path in tracing.paths(recordings) if path.endswith("busy")} == {
        "main;busy", "main;wrapper_one;busy", "main;wrapper_two;busy"}
    rows = tools.account(recordings)
    assert rows["wrapper_one"]["self_ns"] == rows["wrapper_one"]["total_ns"] - tracing.paths(
        recordings, "time")["main;wrapper_one;busy"]
    assert_times_add_up(recordings)


@pytest.mark.parametrize("clock", ["cpu", "system"])
def test_a_sleep_lies_between_its_length_and_what_the_program_saw(scenarios, clock, tmp_path):
    result = tools.run(scenarios, "sleep", env={"XRAYKIT_DIR": tmp_path, "XRAYKIT_OPTIONS": f"clock={clock}"})
    assert result.stderr == ""
    assert 0.99 * 200e6 <= tools.account(tmp_path)["sleeper"]["total_ns"] <= 1.01 * int(result.stdout)


@pytest.mark.parametrize("how", ["slow-sleep", "slow-spin"])
def test_one_slow_call_among_fifty_million(scenarios, how, tmp_path):
    recordings = tracing.record(tmp_path / "recordings", scenarios, how, 50_000_000)
    row = tools.account(recordings)["mostly_fast"]
    assert row["timed"] < row["count"] == 50_000_000
    assert row["total_ns"] >= row["max_ns"] >= 19.9e6
    assert_times_add_up(recordings)
    assert {"sampled_calls", "timeline_dropped"} <= set(tracing.notes(recordings))
    events = tracing.trace_events(recordings, tmp_path)
    tracing.assert_slices_nest(events)
    assert len(events) < 250_000
    assert {event["name"] for event in events if event.get("dur", 0) >= 19900} == {"main", "hot_loop", "mostly_fast"}


def test_timing_all_times_every_call(scenarios, tmp_path):
    row = tools.account(tracing.record(tmp_path, scenarios, "leaf", 100000, options="timing=all"))["leaf"]
    assert row["timed"] == row["count"] == 100000


@pytest.mark.slow
def test_a_billion_calls(tmp_path):
    program = tools.build(tools.CLANG, tmp_path / "scenarios", tracing.PROGRAMS / "scenarios.c")
    recordings = tracing.record(tmp_path / "recordings", program, "leaf", 10 ** 9)
    assert size_of(recordings) < 32e6
    tools.xraykit("report", recordings, "-o", tmp_path / "report")
    summary = json.loads((tmp_path / "report/summary.json").read_text())
    assert {row["name"]: row["count"] for row in summary["functions"]}["leaf"] == 10 ** 9
    assert browser.open_in_speedscope(tmp_path / "report" / summary["tests"][0]["directory"] / "trace.json.gz")
