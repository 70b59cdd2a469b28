"""`xraykit report`, `diff` and `merge` on real recordings."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

from support import reports, tools

SUITE = {"audit": ["audit"], "restock": ["restock", "thread"], "wait": ["wait"]}
SAME_ITEM = "same_item(int, int)"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return tools.build(tools.CLANG, tmp_path_factory.mktemp("plain") / "inventory", reports.INVENTORY)


@pytest.fixture(scope="module")
def recordings(program, tmp_path_factory):
    return reports.record(tmp_path_factory.mktemp("recordings"), program, SUITE)


@pytest.fixture(scope="module")
def report(recordings, tmp_path_factory):
    output = tmp_path_factory.mktemp("report") / "report"
    reports.make(recordings, output)
    return output


@pytest.fixture(scope="module")
def quadratic_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quadratic")
    program = tools.build(tools.CLANG, folder / "inventory", "-DQUADRATIC", reports.INVENTORY)
    reports.make(reports.record(folder / "recordings", program, SUITE), folder / "report")
    program.unlink()
    return folder / "report"


def test_the_folder_has_the_documented_shape_and_adds_up(report):
    assert {"index.html", "summary.txt", "summary.json", "tests"} <= set(os.listdir(report))
    summed = Counter()
    for name, test in reports.tests(report).items():
        assert (test["status"], test["directory"]) == ("unknown", f"tests/{name}")
        assert reports.TEST_FILES <= set(os.listdir(report / test["directory"]))
        summed.update(reports.counts(report, name))
    assert summed == reports.counts(report)
    row = next(row for row in reports.load(report / "summary.json")["functions"] if row["name"] == SAME_ITEM)
    assert (row["count"], row["file"], row["line"]) == (999, "tests/projects/report/inventory.cpp", 12)
    assert row["min_ns"] <= row["p50_ns"] <= row["p90_ns"] <= row["p99_ns"] <= row["max_ns"]
    assert row["net_self_ns"] <= row["self_ns"] <= row["total_ns"]
    assert row.get("sampled", False) == (row["timed"] < row["count"])


def test_a_report_is_an_input_like_its_recordings(report, recordings):
    folder = reports.folder_of(report, "audit")
    for path in [folder, folder / "profile.json.gz"]:
        assert tools.xraykit("account", "--format=json", path).stdout == (folder / "account.json").read_text()

    def figures(path):
        rows = tools.account(path)
        return {name: (row["count"], row["total_ns"], row["p90_ns"]) for name, row in rows.items()}

    assert figures(report) == figures(recordings)
    assert "wait_for_supplier" in tools.xraykit("stack", report).stdout


def test_the_summary_is_short_and_says_where_a_test_stopped(program, tmp_path):
    reports.record(tmp_path / "in", program, SUITE | {"crash": ["crash"]})
    summary = reports.make(tmp_path / "in", tmp_path / "out").stdout
    assert summary == (tmp_path / "out/summary.txt").read_text()
    assert len(summary.splitlines()) <= 18
    assert "wait_for_supplier()" in summary and "x  std::" not in summary
    assert "crash crashed with SIGABRT:\n  abort <- read_label() at tests/projects/report/inventory.cpp:" in summary
    assert re.search(r"<- scan_shelf\(\) at inventory.cpp:\d+\s+<- main at inventory.cpp:\d+\n", summary)
    assert summary.endswith(f"Report: {tmp_path}/out/index.html\n")
    assert reports.tests(tmp_path / "out")["crash"]["open_stacks"][0]["calls"][-1] == "read_label()"


def test_one_switch_unfolds_and_another_gives_full_names(report):
    audit = reports.folder_of(report, "audit")
    folded = tools.xraykit("report", audit).stdout
    assert "has_duplicates(std::vector<int> const&)" in folded and "stl_" not in folded
    assert "stl_" in tools.xraykit("report", audit, "--unfold").stdout
    full = tools.xraykit("report", audit, "--full-names").stdout
    assert "has_duplicates(std::vector<int, std::allocator<int>" in full


def test_thread_and_process_names_reach_the_report(report):
    events = reports.load(reports.folder_of(report, "restock") / "trace.json.gz")["traceEvents"]
    names = {event["args"].get("name") for event in events if event["ph"] == "M"}
    assert {"inventory", 'counter<"1">'} <= names
    [process] = reports.tests(report)["restock"]["processes"]
    assert (process["name"], process["ending"]) == ("inventory", "exit")


def test_no_argument_or_variable_is_published(program, tmp_path):
    secret = {"TOKEN": "hunter2-in-environment"}
    reports.record(tmp_path / "in", program, {"t": ["restock", "hunter2-as-argument"]}, env=secret)
    reports.make(tmp_path / "in", tmp_path / "out", env=secret)
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert len(files) > 6
    for path in files:
        assert b"hunter2" not in reports.content(path)


def test_hostile_test_names_stay_text(program, tmp_path):
    names = ["a b", "a;b", "A;B", '"<script><b>', "=cmd|x", "\x1b[2J\n", "日本語", "x" * 255,
             os.fsdecode(b"\xff")]
    reports.record(tmp_path / "in", program, {name: [] for name in names})
    assert "\x1b" not in reports.make(tmp_path / "in", tmp_path / "out").stdout
    tests = reports.tests(tmp_path / "out")
    assert set(tests) == set(names[:-1]) | {"\ufffd"}
    assert len({test["directory"].lower() for test in tests.values()}) == len(names)
    assert all(reports.counts(tmp_path / "out", name)["main"] == 1 for name in tests)


@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: data[:8] + b"\xaa" * 5000,
                                    lambda data: b"\xaa" * len(data)])
def test_a_damaged_recording_spoils_only_itself(recordings, report, tmp_path, damage):
    shutil.copytree(recordings, tmp_path / "in")
    whole = next((tmp_path / "in/audit").iterdir())
    whole.with_name("other.1.0.xraykit").write_bytes(damage(whole.read_bytes()))
    summary = reports.make(tmp_path / "in", tmp_path / "out").stdout
    assert "lower bounds" in summary and "other.1.0.xraykit" in summary
    assert reports.counts(tmp_path / "out") == reports.counts(report)
    assert "lower bounds" in tools.xraykit("diff", report, tmp_path / "out", status=2).stderr


def test_each_cause_of_an_empty_report_has_its_own_message(program, tmp_path):
    (tmp_path / "in/uninstrumented").mkdir(parents=True)
    reports.record(tmp_path / "in", program, {"filtered": []}, env={"XRAYKIT_OPTIONS": "include=nothing"})
    (tmp_path / "idle.c").write_text("int main(void) { return 0; }\n")
    (tmp_path / "unused.c").write_text("void unused(void) {}\n")
    tools.run(tools.CLANG, "-c", "idle.c", cwd=tmp_path)
    idle = tools.build(tools.CLANG, tmp_path / "idle", tmp_path / "idle.o", tmp_path / "unused.c")
    reports.record(tmp_path / "in", idle, {"idle": []})

    summary = reports.make(tmp_path / "in", tmp_path / "out").stdout
    causes = dict(line.removeprefix("No trace from ").split(": ", 1) for line in summary.splitlines()[1:]
                  if line.startswith("No trace"))
    assert "SANITIZER=xray" in causes["uninstrumented"]
    assert "filter matched no function" in causes["filtered"]
    assert "no instrumented function" in causes["idle"]
    assert reports.counts(tmp_path / "out") == {}
    assert not any(test["traced"] for test in reports.tests(tmp_path / "out").values())


def test_loose_recordings_are_one_test_named_after_the_program(program, tmp_path):
    for _ in range(2):
        tools.run(program, "audit", env={"XRAYKIT_DIR": tmp_path})
    (tmp_path / "notes.txt").write_text("not a recording")
    for _ in range(3):  # The report inside the folder, and then its previous one, are no input.
        reports.make(tmp_path, tmp_path / "report")
        assert list(reports.tests(tmp_path / "report")) == ["inventory"]
        assert reports.counts(tmp_path / "report")[SAME_ITEM] == 2 * 999
    assert "not an xraykit report" in reports.make(tmp_path, tmp_path, status=1).stderr


def test_a_log_with_a_threshold_gives_lower_bounds(program, tmp_path):
    reports.record(tmp_path / "in", program, {"wait": ["wait"]}, env={"XRAY_OPTIONS": "xray_mode=xray-basic"})
    assert "Counts are lower bounds" in reports.make(tmp_path / "in", tmp_path / "out").stdout
    assert reports.counts(tmp_path / "out", "wait")["wait_for_supplier()"] == 1
    assert reports.load(tmp_path / "out/summary.json")["counts_are_lower_bounds"]


@pytest.mark.parametrize("granularity, kept", [("50ms", True), ("1000s", False), ("soon", True)])
def test_time_trace_granularity(recordings, tmp_path, granularity, kept):
    env = {"XRAYKIT_TIME_TRACE_GRANULARITY": granularity}
    summary = reports.make(recordings, tmp_path / "out", env=env).stdout
    events = reports.load(tmp_path / "out/tests/wait/time-trace.json")["traceEvents"]
    names = {event["name"] for event in events}
    assert ("wait_for_supplier()" in names) == kept
    assert "Total wait_for_supplier()" in names
    assert ("XRAYKIT_TIME_TRACE_GRANULARITY='soon'" in summary) == (granularity == "soon")


def test_past_its_size_limit_a_report_keeps_what_the_rest_derives_from(recordings, report, tmp_path):
    reports.make(recordings, tmp_path / "small", env={"XRAYKIT_REPORT_MAX_SIZE": "0"})
    assert not list(tmp_path.rglob("account.json"))
    reports.make(tmp_path / "small", tmp_path / "whole")
    assert reports.counts(tmp_path / "whole", "audit") == reports.counts(report, "audit")


def test_two_runs_at_once_do_not_mix(recordings, tmp_path):
    runs = [subprocess.Popen([tools.XRAYKIT, "report", recordings / name, "-o", tmp_path / "out"],
                             stdout=subprocess.DEVNULL) for name in ["audit", "wait"]]
    assert [run.wait() for run in runs] == [0, 0]
    assert sorted(os.listdir(tmp_path)) == ["out", "out.previous"]
    assert {SAME_ITEM in reports.counts(tmp_path / name) for name in os.listdir(tmp_path)} == {True, False}


def test_a_report_that_cannot_be_written_leaves_the_last_one(recordings, report, tmp_path):
    shutil.copytree(report, tmp_path / "out")
    result = tools.run("sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh",
                       tools.XRAYKIT, "report", recordings, "-o", tmp_path / "out", status=1)
    assert "cannot write" in result.stderr
    assert os.listdir(tmp_path) == ["out"]
    assert reports.counts(tmp_path / "out") == reports.counts(report)


def test_diff_names_a_planted_quadratic_loop_first(report, quadratic_report):
    text = tools.xraykit("diff", report, quadratic_report, "--fail-on", "calls=5%", status=1).stdout
    first_row = text.split("Functions that are slower or called more:\n")[1].splitlines()[1]
    assert "999 to 499,500" in first_row and SAME_ITEM in first_row and "has_duplicates" in first_row
    diff = json.loads(tools.xraykit("diff", report, quadratic_report, "--format=json").stdout)
    assert diff["functions"][0]["calls"] == {"old": 999, "new": 499_500}
    assert (diff["tests"][0]["name"], diff["tests"][0]["mostly_in"]) == ("audit", SAME_ITEM)
    assert "Gate passed" in tools.xraykit("diff", quadratic_report, report, "--fail-on=calls=5%").stdout


def test_diff_writes_markdown_and_a_flame_graph(report, quadratic_report, tmp_path):
    for name in ["diff.md", "diff.svg"]:
        tools.xraykit("diff", report, quadratic_report, "--unfold", "-o", tmp_path / name)
    assert "| 999 to 499,500 | 500x |" in (tmp_path / "diff.md").read_text()
    titles = [title.text for title in ElementTree.parse(tmp_path / "diff.svg").iterfind(".//{*}title")]
    assert any(title.startswith("has_duplicates(std::vector<int") for title in titles)


def test_twenty_unchanged_reruns_pass_the_calls_gate(program, report, tmp_path):
    for rerun in range(20):
        recordings = reports.record(tmp_path / str(rerun), program, SUITE)
        summary = reports.make(recordings, tmp_path / "out", "--baseline", report,
                               "--fail-on=calls=0%,min-calls=1")
        assert "3 tests compared" in summary.stdout and "Gate passed" in summary.stdout


def test_diff_refuses_another_compilers_report(report, tmp_path):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    reports.record(tmp_path / "in", tools.build("gcc", tmp_path / "main", tmp_path / "main.c"), {"audit": []})
    reports.make(tmp_path / "in", tmp_path / "out")
    assert "different instrumentation" in tools.xraykit("diff", report, tmp_path / "out", status=2).stderr
    assert "is not a report" in tools.xraykit("diff", report, tmp_path / "in", status=2).stderr


def test_merged_shards_equal_an_unsharded_run(program, report, tmp_path):
    for name, arguments in SUITE.items():
        machine = tmp_path / "machine"
        machine.mkdir()
        reports.record(machine / "in", shutil.copy(program, machine), {name: arguments})
        reports.make(machine / "in", tmp_path / "shards" / name)
        shutil.rmtree(machine)
        (tmp_path / "shards" / name / ".xraykit-report").unlink()  # As artefact stores do.
    tools.xraykit("merge", *sorted((tmp_path / "shards").iterdir()), "-o", tmp_path / "all")
    for name in [None, *SUITE]:
        assert reports.counts(tmp_path / "all", name) == reports.counts(report, name)
    assert "its own input" in tools.xraykit("merge", "all", "-o", "all", cwd=tmp_path, status=1).stderr
