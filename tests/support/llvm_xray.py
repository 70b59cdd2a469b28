"""Runs a command under both xraykit and llvm-xray, and compares what they print, apart from free orders."""

import json
import re
import shutil
import subprocess

import pytest

from support import tools

LLVM_XRAY = "llvm-xray-22"
needs_llvm_xray = pytest.mark.skipif(not shutil.which(LLVM_XRAY), reason=f"{LLVM_XRAY} is not installed")


def output(program, *arguments, cwd=None):
    result = subprocess.run([program, *map(str, arguments)], capture_output=True, cwd=cwd, timeout=600)
    return result.returncode, result.stdout.decode(errors="surrogateescape")


def trace_calls(text):
    """(tid, name, start, end) of each call, in microseconds, from X events or from pairs of B and E."""
    calls, stacks = [], {}
    for event in json.loads(text)["traceEvents"]:
        tid, time = int(event["tid"]), float(event.get("ts", 0))
        if event["ph"] == "X":
            calls.append([tid, event["name"], time, time + event["dur"]])
        elif event["ph"] == "B":
            calls.append([tid, event["name"], time, None])
            stacks.setdefault(tid, []).append(calls[-1])
        elif event["ph"] == "E":
            stacks[tid].pop()[3] = time
    return sorted(calls, key=lambda call: call[0])


def assert_same_calls(ours, theirs):
    ours, theirs = trace_calls(ours), trace_calls(theirs)
    assert [call[:2] for call in ours] == [call[:2] for call in theirs]
    our_origin, origin = (min(call[2] for call in calls) for calls in (ours, theirs))
    tolerance = 0.01 + origin * 1e-15  # llvm-xray rounds large timestamps.
    for mine, other in zip(ours, theirs):
        for our_time, time in zip(mine[2:], other[2:]):  # It gives an open call no end.
            assert time is None or our_time - our_origin == pytest.approx(time - origin, abs=tolerance)


def stack_reports(text):
    """For each list of top stacks: its values, and the entries that do not tie with its last."""
    lists = []
    for part in re.split(r"Top 10 Stacks by leaf \w+:\n|Thread \d+:\n", text):
        entries = re.findall(r"^(?:Sum|Count): (\d+)\n(.*?)\n\n", part, re.S | re.M)
        kept = [entry for entry in entries if len(entries) < 10 or entry[0] != entries[-1][0]]
        lists.append(([value for value, _ in entries], sorted(kept)))
    headings = re.findall(r"^(?:Unique|Thread|Top).*|^$", text, re.M)
    return sorted(lists), sorted(headings)


def diff_lines(text):
    """graph-diff's lines without the vertex numbers, which follow hash order."""
    return sorted(re.sub(r"^F\d+( -> F\d+)?", "", line) for line in text.splitlines())


def assert_same_output(arguments, ours, theirs):
    if any("trace_event" in str(argument) for argument in arguments):
        assert_same_calls(ours, theirs)
    elif arguments[0] == "stack" and "--all-stacks" not in arguments:
        assert stack_reports(ours) == stack_reports(theirs)
    elif arguments[0] == "graph-diff":
        assert diff_lines(ours) == diff_lines(theirs)
    elif arguments[0] in ("graph", "stack") or "-verify" in arguments:
        assert sorted(ours.splitlines()) == sorted(theirs.splitlines())
    else:
        assert ours == theirs


def assert_agrees(*arguments, cwd=None):
    status, theirs = output(LLVM_XRAY, *arguments, cwd=cwd)
    our_status, ours = output(tools.XRAYKIT, *arguments, cwd=cwd)
    assert (our_status, status) == (0, 0)
    assert_same_output(arguments, ours, theirs)
