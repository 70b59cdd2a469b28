"""Whatever happens to the program or the disk, the recording opens and tells the truth."""

import random
import resource
import shutil
import signal
import struct
import subprocess
import time

import pytest

from support import tools, tracing

FATAL = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGILL", "SIGTRAP", "SIGABRT", "SIGBUS", "SIGFPE", "SIGKILL", "SIGSEGV",
         "SIGPIPE", "SIGALRM", "SIGTERM", "SIGSYS"]


def start(program, recordings, *arguments, **variables):
    """Starts a scenario and waits until it says that it is ready."""
    process = subprocess.Popen([program, *arguments], env=tools.environment(XRAYKIT_DIR=recordings, **variables),
                               stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"ready\n"
    process.stdout.close()
    return process


@pytest.mark.parametrize("name", FATAL)
def test_death_by_signal_leaves_the_open_stack(scenarios, name, tmp_path):
    number = int(getattr(signal, name))
    recordings = tracing.record(tmp_path, scenarios, "signal", number, status=128 + number)
    shown = tools.xraykit("stack", "--open", recordings).stdout
    assert all(word in shown for word in ("main", "outer", "inner", "abrupt"))


def test_a_hung_program_can_be_read_while_it_runs(scenarios, tmp_path):
    process = start(scenarios, tmp_path, "hang")
    try:
        shown = tools.xraykit("stack", "--open", tmp_path).stdout
        assert "hang" in shown and "running" in shown
    finally:
        process.kill()
        process.wait()
    assert "running" not in tools.xraykit("stack", "--open", tmp_path).stdout


@pytest.mark.parametrize("mode, kills", [(None, 200), ("xray-basic", 20), ("xray-fdr", 20), ("xray-profiling", 20)])
def test_killed_at_random_moments(scenarios, mode, kills, tmp_path):
    variables = {"XRAY_OPTIONS": f"xray_mode={mode}", **tracing.EVERY_CALL} if mode else {}
    moments, counters = random.Random(1), tmp_path / "counters"
    for attempt in range(kills):
        counters.write_bytes(bytes(4096))
        recordings = tmp_path / str(attempt)
        process = start(scenarios, recordings, "count", counters, **variables)
        time.sleep(moments.random() ** 3 * 0.02)
        if attempt % 20 == 0 and not mode:
            assert tracing.counts(recordings)["main"] == 1
        process.kill()
        process.wait()
        finished = sum(struct.unpack("512q", counters.read_bytes()))
        found = tracing.counts(recordings)
        assert finished <= found.get("counted_inner", 0) <= found.get("counted", 0) <= finished + 3
        shutil.rmtree(recordings)


def test_how_each_process_ended(scenarios, tmp_path):
    shown = tools.xraykit("stack", "--open", tracing.record(tmp_path / "exec", scenarios, "exec")).stdout
    assert "exec" in shown and "abrupt" not in shown
    recordings = tracing.record(tmp_path / "children", scenarios, "children")
    assert len(list(recordings.iterdir())) == 5
    assert tracing.counts(recordings)["leaf"] == 4
    assert "abrupt" not in tools.xraykit("stack", "--open", recordings).stdout


def test_names_set_late_survive_a_kill(scenarios, tmp_path):
    recordings = tracing.record(tmp_path / "recordings", scenarios, "names", status=137)
    names = {(event["name"], event["args"]["name"]) for event in tracing.trace_events(recordings, tmp_path)
             if event["ph"] == "M"}
    assert {("thread_name", 'by "prctl"'), ("thread_name", "by-another"), ("process_name", "scenarios")} <= names


@pytest.mark.parametrize("limit", [0, 4096, 100_000])
def test_file_size_limit_cuts_the_recording_short(scenarios, limit, tmp_path):
    tracing.record(tmp_path, scenarios, "recurse", 20000,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "RLIMIT_FSIZE" in tracing.notes(tmp_path)["cut_short"]["text"]


def test_full_disk_cuts_the_recording_short(scenarios, tmp_path):
    private_mounts = ["unshare", "--map-root-user", "--mount"]
    if tools.run(*private_mounts, "true", status=None).returncode != 0:
        pytest.skip("needs a mount namespace")
    script = 'mount -t tmpfs -o size=256k none "$1" && XRAYKIT_DIR="$1" "$2" recurse 20000 && cp "$1"/* "$3"'
    small, kept = tmp_path / "small", tmp_path / "kept"
    small.mkdir()
    kept.mkdir()
    tools.run(*private_mounts, "sh", "-c", script, "sh", small, scenarios, kept)
    assert "disk was full" in tracing.notes(kept)["cut_short"]["text"]
    assert tracing.counts(kept)["recurse"] + tracing.notes(kept)["cut_short"]["count"] == 20000


def test_an_unwritable_folder_changes_nothing(scenarios):
    result = tools.run(scenarios, "errno", env={"XRAYKIT_DIR": "/proc/no/such/folder"})
    assert result.stdout + result.stderr == ""


def test_cut_off_and_damaged_recordings(scenarios, tmp_path):
    (recording,) = tracing.record(tmp_path / "whole", scenarios, "recurse", 200).iterdir()
    whole, broken = recording.read_bytes(), tmp_path / "broken.xraykit"
    (used,) = struct.unpack_from("I", whole, 12)
    broken.write_bytes(whole[:used - 2000])
    assert "cut_off" in tracing.notes(broken)
    broken.write_bytes(whole[:8] + struct.pack("I", 99) + whole[12:])
    assert "version 99" in tools.xraykit("account", broken, status=1).stderr
    seeded = random.Random(2)
    for _ in range(25):
        changed = bytearray(whole[:used])
        for _ in range(20):
            changed[seeded.randrange(12, used)] = seeded.randrange(256)
        broken.write_bytes(changed)
        result = tools.xraykit("account", broken, status=None)
        assert result.returncode == 0 or (result.returncode == 1 and "broken.xraykit" in result.stderr)
