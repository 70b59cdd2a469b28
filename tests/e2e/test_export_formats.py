"""One recording as a time trace, a Perfetto trace and a pprof profile."""

import re
import time
from collections import Counter

import pytest

from support import time_traces, tools
from support.browser import open_in_speedscope
from support.tracing import record

PROGRAM = """
#include <pthread.h>
#include <unistd.h>
static void tiny(void) {}
static void nap(int depth) { if (depth) nap(depth - 1); else usleep(20000); }
static void* worker(void* unused) { nap(0); return unused; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, worker, 0);
  for (int i = 0; i < 5000; ++i) tiny();
  nap(2);
  return pthread_join(thread, 0);
}
"""

LOG_HEADER = """---
header: { version: 1, type: 0, constant-tsc: true, nonstop-tsc: true, cycle-frequency: 1000 }
records:
"""

# The parts of the published schemas that xraykit writes. A field outside them would be decoded as a number.
SCHEMA = """
syntax = "proto3";
message Trace { repeated Packet packet = 1; }
message Packet { uint64 time = 8; uint32 sequence = 10; Event event = 11; Interned interned = 12;
                 uint32 flags = 13; Track track = 60; bool first = 87; }
message Event { uint32 type = 9; uint64 name_id = 10; uint64 track_id = 11; }
message Interned { message Name { uint64 id = 1; string name = 2; } Name event_name = 2; }
message Track { message Who { int32 pid = 1; int32 tid = 2; string thread_name = 5; string process_name = 6; }
                uint64 uuid = 1; Who process = 3; Who thread = 4; }
"""


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    (folder / "prog.c").write_text(PROGRAM)
    return record(folder / "recordings", tools.build("gcc", folder / "prog", folder / "prog.c"))


def convert(recordings, output, form, *arguments, **options):
    tools.xraykit("convert", recordings, f"--output-format={form}", "-o", output, *arguments, **options)
    return output


def test_a_time_trace_has_clangs_shape(recordings, tmp_path):
    trace = convert(recordings, tmp_path / "t.json.gz", "time_trace", "--granularity=10ms")
    document = time_traces.load(trace)
    assert abs(document["beginningOfTime"] / 1e6 - time.time()) < 3600
    assert all(type(event[key]) is int for event in document["traceEvents"] for key in ["pid", "tid", "ts"])
    paths = {root.name: [span.name for span in root.descendants() if span.name != "tiny"]
             for root in time_traces.roots(trace)}
    assert paths == {"main": ["nap"] * 3, "worker": ["nap"]}
    assert "nap" in open_in_speedscope(trace)

    times, counts = time_traces.totals(trace)
    assert counts == {"main": 1, "worker": 1, "nap": 2, "tiny": 5000}
    assert times["nap"] == tools.account(recordings)["nap"]["total_ns"] // 1000
    assert tools.account(trace)["nap"]["count"] == 4


def test_the_granularity_comes_from_the_environment(recordings, tmp_path):
    output = tmp_path / "t.json"
    convert(recordings, output, "time_trace", env={"XRAYKIT_TIME_TRACE_GRANULARITY": "1000s"})
    assert not time_traces.roots(output) and time_traces.totals(output)[1]["tiny"] == 5000
    result = tools.xraykit("convert", recordings, "-f", "time_trace", status=1,
                           env={"XRAYKIT_TIME_TRACE_GRANULARITY": "-3"})
    assert "XRAYKIT_TIME_TRACE_GRANULARITY='-3'" in result.stderr and not result.stdout


def perfetto_paths(source, tmp_path, *arguments):
    """How often each path has a slice. Fails unless slices balance and each name is written once."""
    (tmp_path / "trace.proto").write_text(SCHEMA)
    with open(convert(source, tmp_path / "t.pftrace", "perfetto", *arguments), "rb") as trace:
        text = tools.run("protoc", "--decode=Trace", "trace.proto", cwd=tmp_path, stdin=trace).stdout
    assert not re.search(r"^ *\d+[: ]", text, re.M)
    names, stacks, clocks, paths = {}, {}, {}, Counter()
    for packet in text.split("packet {")[1:]:
        fields = dict(re.findall(r'(\w+): "?([^"\n]*)', packet))
        if "id" in fields:
            assert fields["name"] not in names.values()
            names[fields["id"]] = fields["name"]
        elif "tid" in fields:
            stacks[fields["uuid"]] = []
        elif "type" in fields:
            stack, now = stacks[fields["track_id"]], int(fields.get("time", 0))
            assert now >= clocks.get(fields["track_id"], 0)
            clocks[fields["track_id"]] = now
            if fields["type"] == "1":
                stack.append(names[fields["name_id"]])
            else:
                paths[";".join(stack)] += 1
                stack.pop()
    assert list(stacks.values()) == [[], []]
    return paths


def test_a_recording_as_a_perfetto_trace(recordings, tmp_path):
    paths = perfetto_paths(recordings, tmp_path)
    assert paths["main;nap;nap;nap"] == paths["worker;nap"] == 1


@pytest.mark.parametrize("arguments", [[], ["--budget=100"]], ids=["streamed", "selected"])
def test_an_event_log_as_a_perfetto_trace(tmp_path, arguments):
    events = [(1, 1, "enter"), (2, 2, "enter"), (1, 2, "enter"), (1, 2, "exit"), (2, 2, "exit"),
              (2, 9, "exit")]
    (tmp_path / "log.yaml").write_text(LOG_HEADER + "".join(
        f"  - {{ type: 0, func-id: {function}, cpu: 0, thread: {thread}, kind: function-{kind}, "
        f"tsc: {100 + time} }}\n"
        for time, (thread, function, kind) in enumerate(events)))
    assert perfetto_paths(tmp_path / "log.yaml", tmp_path, *arguments) == {"#1": 1, "#1;#2": 1, "#2": 1}


def test_speedscope_opens_the_pprof_profile(recordings, tmp_path):
    rows = open_in_speedscope(convert(recordings, tmp_path / "p.pb.gz", "pprof"))
    assert set(rows) == {"main", "worker", "nap", "tiny"}
    shown = float(re.match(r"([\d.]+)ms", rows["nap"].self)[1])
    assert shown == pytest.approx(tools.account(recordings)["nap"]["self_ns"] / 1e6, abs=0.02)
