"""Hot functions move to cheaper tiers, and every count stays exact."""

import json

import pytest

from support import tools, tracing


@pytest.fixture(scope="module")
def tiers(compiler, tmp_path_factory):
    return tools.build(compiler, tmp_path_factory.mktemp("tiers") / "tiers", tracing.PROGRAMS / "tiers.cpp")


def all_counts(recordings):
    rows = json.loads(tools.xraykit("account", "--format=json", recordings).stdout)["functions"]
    return sorted((row["name"], row["count"]) for row in rows)


@pytest.mark.parametrize("options", ["", "timed_calls=1", "max_size=256K"])
def test_every_count_equals_that_of_timing_all(tiers, options, tmp_path):
    cheap = tracing.record(tmp_path / "cheap", tiers, "containers", 8, options=options)
    timed = tracing.record(tmp_path / "timed", tiers, "containers", 8, options="timing=all")
    assert all_counts(cheap) == all_counts(timed)
    notes = tracing.notes(cheap)
    assert notes["estimated_paths"]["count"] > sum(count for _, count in all_counts(cheap)) * 0.9
    assert not any(note["lower_bound"] for note in notes.values())
    assert not {"estimated_paths", "sampled_calls"} & set(tracing.notes(timed))


def test_a_killed_program_shows_every_function_of_the_project(tiers, tmp_path):
    recordings = tracing.record(tmp_path, tiers, "die", status=137)
    shown = tools.xraykit("stack", "--open", recordings).stdout
    assert all(name in shown for name in ("main", "die_when_hot", "look_up_all", "look_up ", "std::hash<Key>"))
    row = tools.account(recordings)["look_up"]
    assert row["timed"] < 10_000 and row["count"] == 100_001


@pytest.mark.parametrize("frames", ["-fomit-frame-pointer", "-fno-omit-frame-pointer"])
def test_a_lambda_inlined_into_the_library_keeps_its_frame(compiler, frames, tmp_path):
    program = tools.build(compiler, tmp_path / "tiers", "-O2", frames, tracing.PROGRAMS / "tiers.cpp")
    recordings = tracing.record(tmp_path / "recordings", program, "lambda", status=137)
    assert "_M_invoke" in tools.xraykit("stack", "--open", recordings).stdout


@pytest.mark.parametrize("kind", ["thread", "fork", "case"])
def test_work_between_two_ticks_is_not_its_callers(tiers, kind, tmp_path):
    rows = tools.account(tracing.record(tmp_path, tiers, "brief", kind))
    assert rows["heavy"]["count"] == 100_100 > 10 * rows["heavy"]["timed"]
    assert rows["heavy"]["cpu_ns"] > 3 * rows["wrapper"]["cpu_ns"]


def test_a_librarys_long_calls_stay_its_own(tiers, tmp_path):
    rows = tools.account(tracing.record(tmp_path, tiers, "regex"))
    (build,) = [row for name, row in rows.items() if "::basic_regex(char const*" in name]
    assert build["timed"] == build["count"] == 200
    assert build["total_ns"] > rows["build_patterns"]["self_ns"]


@pytest.mark.parametrize("options", ["", "max_size=1M"])
def test_hundreds_of_threads_at_once(tiers, options, tmp_path):
    found = tracing.counts(tracing.record(tmp_path, tiers, "wide", 500, options=options))
    assert {found[f"void numbered<{number}>"] for number in range(200)} == {500}


def test_deep_threads(tiers, tmp_path):
    assert tracing.counts(tracing.record(tmp_path, tiers, "deep", 64))["recurse"] == 64 * 20000


@pytest.mark.parametrize("options", ["", "max_size=2M", "max_size=4M timing=all"])
def test_late_cases_keep_their_own_counts(tiers, options, tmp_path):
    report = tmp_path / "report"
    tools.xraykit("report", tracing.record(tmp_path / "recordings", tiers, "cases", 600, options=options), "-o", report,
                  env={"XRAYKIT_REPORT_MAX_SIZE": "1G"})
    summary = json.loads((report / "summary.json").read_text())
    assert not summary["counts_are_lower_bounds"]
    cases = {int(test["name"].split("/")[1]): test for test in summary["tests"] if "case_of" in test}
    assert len(cases) == 600
    for number, case in cases.items():
        rows = json.loads((report / case["directory"] / "account.json").read_text())["functions"]
        found = {row["name"]: row["count"] for row in rows}
        assert (found.get("step", 0), found["void numbered<199>()"]) == (number % 97 * 2, 1), number


def test_a_signal_handler_can_unwind_through_a_stub(tiers, tmp_path):
    assert "estimated_paths" in tracing.notes(tracing.record(tmp_path, tiers, "unwind"))


def test_the_gate_sees_no_change_in_estimated_paths(tiers, tmp_path):
    def report(name, threads, options):
        tools.xraykit("run", "-o", tmp_path / name, "--", tiers, "containers", threads,
                      env={"XRAYKIT_OPTIONS": options})
        return tmp_path / name
    old, gate = report("old", 2, ""), ["--fail-on", "calls=0%,min-calls=1"]
    tools.xraykit("diff", old, report("same", 2, "timed_calls=3"), *gate)
    tools.xraykit("diff", old, report("exact", 2, "timing=all"), *gate)
    assert "(standard library)" in tools.xraykit("diff", old, report("more", 3, ""), *gate, status=1).stdout


def test_slow_system_calls_do_not_call_for_more(tiers, tmp_path):
    log = tmp_path / "log"
    recordings = tracing.record(tmp_path / "recordings", "strace", "-f", "-o", log, "-e", "trace=clock_gettime",
                                "-e", "inject=clock_gettime:delay_exit=300", tiers, "containers", 1)
    assert len(log.read_text().splitlines()) < sum(tracing.counts(recordings).values()) / 100
