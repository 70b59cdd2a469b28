"""What a released xraykit stored still opens, and gives the figures that it gave then.

Each archive in tests/released holds files that its release wrote, with that release's own `account --format=json`
and flame stacks of each in expected/. The programs are not there, so recordings and logs name functions by offset.
"""

import json
import struct
import tarfile

import pytest

from support import tools, tracing

INPUTS = [*(f"recordings/{name}" for name in ("sampled", "folded", "killed", "forks", "signals")), "log", "report"]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(tools.ROOT / "tests/released/0.1.0/files.tar.xz") as archive:
        archive.extractall(folder)
    return folder


@pytest.mark.parametrize("name", INPUTS)
def test_the_figures_are_those_of_the_release(released, name):
    expected = released / "expected" / name.split("/")[-1]
    found = json.loads(tools.xraykit("account", "--format=json", released / name).stdout)
    then = json.loads(expected.with_suffix(".json").read_text())

    def mains_apart(rows):
        """That release made one row of the `main` functions of different programs."""
        mains = [row for row in rows if row["name"] == "main"]
        sums = [sum(row[key] for row in mains) for key in ("count", "total_ns", "self_ns")]
        return [row for row in rows if row not in mains], sums

    assert mains_apart(found["functions"]) == mains_apart(then["functions"]) and then["functions"]
    assert [(note["key"], note["count"]) for note in found["notes"]] == [
        (note["key"], note["count"]) for note in then["notes"]]
    flame = tools.xraykit("stack", released / name, "--all-stacks", "--stack-format=flame").stdout
    assert flame.replace("(pathless calls)", "(folded calls)") == expected.with_suffix(".flame").read_text()


def test_old_reports_merge_and_compare(released, tmp_path):
    text = tools.xraykit("merge", released / "report", "-o", tmp_path / "merged").stdout
    assert "by net self time" in text and "cpu_ns" not in (tmp_path / "merged/summary.json").read_text()
    assert tracing.counts(tmp_path / "merged") == tracing.counts(released / "report")
    tools.xraykit("diff", released / "report", tmp_path / "merged", "--fail-on", "calls=0%")


def test_an_old_report_is_a_baseline_for_todays_recorder(released, tmp_path):
    program = tools.build("gcc", tmp_path / "scenarios", tracing.PROGRAMS / "scenarios.c")
    for calls, status in ((10_000_000, 0), (12_000_000, 1)):
        recordings = tracing.record(tmp_path / str(calls) / "sampled", program, "slow-sleep", calls).parent
        tools.xraykit("report", recordings, "-o", tmp_path / "new", "--project-root", tracing.PROGRAMS)
        tools.xraykit("diff", released / "report", tmp_path / "new", "--fail-on", "calls=1%", status=status)


def test_a_reader_skips_blocks_that_it_does_not_know(scenarios, tmp_path):
    (recording,) = tracing.record(tmp_path / "recordings", scenarios, "leaf", 5000).iterdir()
    data = recording.read_bytes()
    (used,) = struct.unpack_from("I", data, 12)
    block = struct.pack("4I", 999, 64, 0, 8) + b"\xff" * 48
    (tmp_path / "later.xraykit").write_bytes(data[:12] + struct.pack("I", used + 64) + data[16:used] + block)
    assert tools.account(tmp_path / "later.xraykit") == tools.account(recording)


def test_the_usual_pattern_reads_old_logs(released):
    assert tracing.counts(*released.glob("log/xray-log.scenarios.*")) == tracing.counts(released / "log")
