"""Logs that llvm-xray refuses or gets wrong, and damaged ones."""

import csv
import fcntl
import gzip
import io
import json
import os
import pty
import struct
import zlib
from dataclasses import replace

import pytest

from support import tools
from support import xray_logs as logs
from support.browser import open_in_speedscope
from support.llvm_xray import trace_calls
from support.tools import xraykit

FLAME = ["--all-stacks", "--stack-format=flame"]


@pytest.fixture
def save(tmp_path):
    def write(data, name="log"):
        if isinstance(data, str):
            data = logs.basic_log(logs.records(data), rate=0)
        (tmp_path / name).write_bytes(data)
        return tmp_path / name
    return write


def sums(*arguments):
    """Count and sum by function, and what was said on stderr."""
    result = xraykit("account", "--format=csv", *arguments)
    rows = csv.DictReader(io.StringIO(result.stdout))
    return {row["function"]: (int(row["count"]), float(row["sum"])) for row in rows}, result.stderr


def test_a_workers_records_may_come_before_earlier_ones(save):
    log = save("+2@50/2 -2@60/2 +1@10 +3@11 -3@14 -1@70")
    assert sums(log) == ({"#1": (1, 60), "#2": (1, 10), "#3": (1, 3)}, "")


def test_a_wrapped_ring_is_put_in_order(save):
    buffers = [logs.fdr_buffer(logs.records(text)) for text in ("-2@40 +3@41 -3@45", "-1@10 +2@20")]
    rows, said = sums(save(logs.header(5, 1, 0) + b"".join(buffers)))
    assert rows == {"#2": (1, 20), "#3": (1, 4)}
    assert "1 exits have no entry" in said


def test_missed_exits_end_with_their_caller(save):
    rows, said = sums(save("+1@10 +2@12 +3@15 -1@20 +4@21 -4@22 +5@23"))
    assert rows == {"#1": (1, 10), "#2": (1, 8), "#3": (1, 5), "#4": (1, 1)}
    assert "2 calls have no exit" in said and "1 calls never returned" in said


@pytest.mark.parametrize("child_first", [True, False])
def test_records_written_twice_over_fork_count_once(save, child_first):
    pending = logs.records("+1@10 +2@11 -2@12")
    child = pending + [replace(item, pid=8) for item in logs.records("+3@20/8 -3@25/8 -1@26/8")]
    parent = pending + logs.records("+2@30 -2@32 -1@40")
    rows, said = sums(save(logs.basic_log(child + parent if child_first else parent + child, rate=0)))
    assert rows == {"#1": (1, 30), "#2": (2, 3), "#3": (1, 5)}
    assert "3 records that a forked child wrote again" in said


def test_leaves_are_found_thread_by_thread(save):
    log = save("+1@10/1 +2@11/1 +1@12/2 +2@13/2 -2@20/1 -2@23/2 -1@30/1 -1@35/2")
    assert "Unique Stacks: 2" in xraykit("stack", log).stdout
    merged = [line.split() for line in xraykit("stack", log, "--aggregate-threads").stdout.splitlines()]
    assert ["#0", "#1", "2", "43"] in merged and ["#1", "#2", "2", "19"] in merged


def test_flame_lines_hold_self_time(save):
    log = save("+1@0 +2@10 -2@40 +3@40 +2@41 -2@99 -3@99 -1@100")
    assert xraykit("stack", log, *FLAME).stdout.splitlines() == [
        "thread_1;#1; 11", "thread_1;#1;#2; 30", "thread_1;#1;#3; 1", "thread_1;#1;#3;#2; 58"]
    assert xraykit("convert", log, "-f", "folded").stdout == "#1 11\n#1;#2 30\n#1;#3 1\n#1;#3;#2 58\n"


def test_calls_of_no_duration(save):
    assert 'label="0.000000e+00"' in xraykit("graph", save("+1@10 -1@10 +1@20 -1@25"), "-e", "min").stdout
    log = save("+1@10 -1@10")
    assert "#FFF7EC" in xraykit("graph", log, "-c", "sum").stdout
    assert 'label="0.00%"' in xraykit("graph-diff", log, log, "-c", "sum", "-e", "sum").stdout


def test_odd_names_stay_text(save):
    names = ['operator"" _x(char const*)', "operator|(a<b>, {c})", "=SUM(1);\\"]
    log, names_map = save("+1@1 +2@2 +3@3 -3@4 -2@5 -1@6"), save(logs.yaml_map(names), "map")
    assert list(sums(log, "-m", names_map, "--sort=func")[0]) == ["'" + names[2], names[0], names[1]]
    trace = xraykit("convert", log, "-m", names_map, "-y", "-f", "trace_event").stdout
    assert [call[1] for call in trace_calls(trace)] == names
    for command in (["graph", log], ["graph", log, "-v", "sum"], ["graph-diff", log, log, "-v", "sum"]):
        drawn = tools.run("dot", "-Tsvg", input=xraykit(*command, "-m", names_map).stdout)
        assert drawn.stderr == "" and "operator|(a&lt;b&gt;, {c})" in drawn.stdout


def test_graph_diff_matches_by_name_across_builds(save):
    old, new = save("+1@0 -1@10", "old"), save("+2@0 -2@30", "new")
    maps = ["-m1", save(logs.yaml_map(["f", "g"]), "1"), "-m2", save(logs.yaml_map(["g", "f"]), "2")]
    assert '{f|200.00%}' in xraykit("graph-diff", old, new, *maps, "-v", "sum").stdout


@pytest.mark.parametrize("payload", [b"a,b", b"a\xff\xfeb", "é\u2028\0".encode(), b"", b"12"])
def test_yaml_output_reads_back(save, payload):
    items = logs.records("+1@10") + [logs.Record(logs.TYPED, 0, 11, payload=payload)] + logs.records("-1@12")
    text = xraykit("convert", save(logs.fdr_log(items)), "-f", "yaml").stdout
    assert xraykit("convert", save(text.encode(), "yaml"), "-f", "yaml").stdout == text
    assert (b"\xff" not in payload) or r'"a\xFF\xFEb"' in text


def test_raw_output_of_an_fdr_log_reads_back(save, tmp_path):
    log = save(logs.fdr_log(logs.random_records(1, calls=50, threads=2)))
    xraykit("convert", log, "-o", tmp_path / "raw.gz")
    assert sums(tmp_path / "raw.gz") == sums(log)


@pytest.mark.parametrize("rate", [0, logs.GIGAHERTZ])
def test_trace_times_are_exact_and_count_from_the_start(save, rate):
    epoch = 1_800_000_000 * 10**9
    items = logs.records(f"+1@{epoch} +2@{epoch + 7} -2@{epoch + 1500} -1@{epoch + 1500}")
    log = save(logs.basic_log(items, rate))
    events = json.loads(xraykit("convert", log, "-f", "trace_event").stdout)["traceEvents"]
    times = [(event["ts"], event["dur"]) for event in events if event["ph"] == "X"]
    assert times == [(0, 1.5), (0.007, 1.492)]


def test_speedscope_nests_calls_that_share_their_edges(save, tmp_path):
    log = save("+1@0 +2@0 -2@0 +3@0 +2@0 -2@0 -3@1 +2@5 -2@5 +3@5 -3@1000 -1@1000 +4@1000 -4@100000")
    xraykit("convert", log, "-o", tmp_path / "trace.json.gz")
    rows = open_in_speedscope(tmp_path / "trace.json.gz")
    assert "(99%)" in rows["4"].total and "(1.0%)" in rows["1"].total


def test_arguments_and_events_show_beside_calls_that_have_no_args(save):
    items = [logs.Record(logs.ENTER_ARG, 1, 10, argument=4660),
             logs.Record(logs.CUSTOM, 0, 11, payload=b"hello"), *logs.records("-1@12")]
    for limits in ([], ["--budget=100"]):
        trace = xraykit("convert", save(logs.fdr_log(items)), "-f", "trace_event", *limits).stdout
        events = json.loads(trace)["traceEvents"]
        marks = [event["name"] for event in events if event["ph"] == "i"]
        assert marks == ["argument: 4660", "custom event: hello"]
        assert ["args" in event for event in events if event["ph"] == "X"] == [False]


def test_a_large_trace_is_one_gzip_member_and_limits_keep_the_longest(save, tmp_path):
    short = " ".join(f"+2@{time} -2@{time + 5}" for time in range(10, 400_000, 10))
    log = save(f"+1@0 {short} +3@500000 +4@500001 -4@600000 -3@600002 -1@700000")
    xraykit("convert", log, "-o", tmp_path / "trace.json.gz")
    member = zlib.decompressobj(31)
    text = member.decompress((tmp_path / "trace.json.gz").read_bytes()).decode()
    assert member.eof and member.unused_data == b""
    assert text == xraykit("convert", log, "-f", "trace_event").stdout and len(trace_calls(text)) == 40_002

    def names(*limits):
        return [call[1] for call in trace_calls(xraykit("convert", log, "-f", "trace_event", *limits).stdout)]
    assert names("--budget=6") == ["1", "2", "3", "4"]
    assert names("--granularity=1us") == names("--from=450us", "--to=550us") == ["1", "3", "4"]


def test_recursion_100000_deep_with_stray_exits(save):
    depth = 100_000
    items = [logs.Record(logs.ENTER, 1, time) for time in range(1, depth + 1)]
    items += [logs.Record(logs.EXIT, 2, depth + 1)] * depth
    log = save(logs.basic_log(items + [logs.Record(logs.EXIT, 1, depth + 2 + time) for time in range(depth)]))
    flame = xraykit("stack", log, *FLAME, "--aggregation-type=count")
    assert sum(int(line.split()[-1]) for line in flame.stdout.splitlines()) == depth
    assert "more than 1,024 deep" in flame.stderr
    assert "Perfetto drops" in xraykit("convert", log, "-f", "trace_event").stderr
    assert tools.account(log)["#1"]["total_ns"] == 2 * depth


def test_holes_that_a_kill_leaves_are_skipped(save):
    first, second = logs.records("+1@10 +2@11"), logs.records("-2@15 -1@20")
    basic = logs.basic_log(first, 0) + bytes(64) + logs.basic_log(second)[32:] + bytes(96)
    fdr = logs.fdr_log(first, 0) + bytes(77) + logs.metadata(7, "Q", 0) + logs.fdr_buffer(second) + bytes(99)
    assert sums(save(basic)) == sums(save(fdr)) == ({"#1": (1, 10), "#2": (1, 4)}, "")


def test_a_companion_names_things_and_counts_the_calls_of_a_dead_process(save, tmp_path):
    save("+1@10 +2@11 -2@15")
    save(b"xraykit-modules 1\nprocess 7 1 prog\nspan 1 outer\ncase 2 inner\n"
         b"thread 1 worker\nincomplete a ring\nended ex", "log.modules")
    rows, said = sums(tmp_path)
    assert rows == {"outer": (1, 5), "inner": (1, 4)} and "lower bounds: a ring" in said
    shown = xraykit("stack", "--open", tmp_path).stdout
    assert "Process 7 (prog) ended abruptly" in shown and "Thread 1 (worker)" in shown
    assert [line.split()[-1] for line in shown.splitlines() if "#" in line] == ["outer"]
    with (tmp_path / "log").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)  # As the runtime does while its process lives.
        assert "is still running" in xraykit("stack", "--open", tmp_path).stdout


@pytest.mark.parametrize("write", [logs.basic_log, logs.fdr_log, logs.yaml_trace])
def test_a_cut_off_log_yields_its_whole_records(save, write):
    whole = write(logs.records("+1@10 -1@15 +2@20 -2@29"), 0).removesuffix(b"\n...\n")
    rows, said = sums(save(whole[:-5]))
    assert rows == {"#1": (1, 5)} and "cut off" in said


LIES = {
    "a buffer claims": logs.header(5, 1, 0) + logs.metadata(7, "Q", 2**60) + logs.metadata(0, "I", 1),
    "an event claims": logs.fdr_log(logs.records("+1@1 -1@2"))[:-16] + logs.metadata(5, "ii", 2**31 - 1, 0),
    "a block claims": logs.profiling_file({}) + struct.pack("<IIQ", 2**32 - 1, 0, 1),
    "is empty": logs.profiling_file({1: []}),
    "of version": logs.profiling_file({}).replace(b"\x24\x04", b"\x25\x04"),
    "no record has type 9": logs.basic_log([]) + b"\x09" + bytes(31),
    "its version reads 9": logs.basic_log([], version=9),
    "line 9: 'soon'": logs.yaml_trace(logs.records("+1@5")).replace(b"tsc: 5", b"tsc: soon"),
    "cut-off gzip": gzip.compress(logs.basic_log(logs.records("+1@5")))[:-9],
}


@pytest.mark.parametrize("cause", LIES)
def test_damage_is_an_error_that_leaves_the_old_output(save, cause):
    old = save(b"old", "out")
    command = [tools.XRAYKIT, "account", save(LIES[cause], "bad"), "-o", old]
    said = tools.run("prlimit", f"--as={2**29}", *command, status=1).stderr
    assert cause in said and "bad'" in said
    assert old.read_bytes() == b"old" and len(list(old.parent.iterdir())) == 2


def test_an_input_is_never_the_output(save):
    log = save("+1@1 -1@2")
    before = log.read_bytes()
    assert "is an input" in xraykit("convert", log, "-o", log, status=1).stderr
    assert log.read_bytes() == before


def test_raw_output_is_kept_off_a_terminal(save):
    ours, theirs = pty.openpty()
    said = tools.run("sh", "-c", '"$0" convert "$1" >"$2"', tools.XRAYKIT, save("+1@1 -1@2"),
                     os.ttyname(theirs), status=1).stderr
    os.close(ours)
    os.close(theirs)
    assert "stdout is a terminal" in said


def test_several_inputs_add_up_with_exact_percentiles(save):
    slow = save(logs.basic_log(logs.records("+1@0 -1@1001 +1@2000 -1@3003"), rate=500_000_000), "slow")
    fast = save(logs.yaml_trace(logs.records("+1@0 -1@7")), "fast")
    row = tools.account(slow, fast)["#1"]
    assert (row["count"], row["total_ns"], row["min_ns"], row["p50_ns"]) == (3, 4015, 7, 2002)
