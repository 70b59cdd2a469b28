"""The runtime handles fatal signals, and the program cannot tell."""

import re
import resource
from pathlib import Path

import pytest

from support import reports, tools, tracing

SOURCE = tracing.PROGRAMS / "signal_user.c"
WAYS = ["read_back", "recover", "small_stack", "suspend", "many_handlers", "abort_returns", "crash"]


@pytest.mark.parametrize("flags", ["", "-static", "-fno-plt -Wl,-z,now"])
def test_it_behaves_as_a_plain_build_does(compiler, flags, tmp_path):
    tools.run(compiler, "-pthread", *flags.split(), SOURCE, "-o", tmp_path / "plain")
    traced = tools.build(compiler, tmp_path / "traced", *flags.split(), SOURCE)
    for way in WAYS:
        plain = tools.run(tmp_path / "plain", way, status=None)
        found = tools.run(traced, way, status=None, env={"XRAYKIT_DIR": tmp_path / "recordings" / way})
        assert (way, found.returncode, found.stdout, found.stderr) == (
            way, plain.returncode, plain.stdout, plain.stderr)
    reports.make(tmp_path / "recordings", tmp_path / "report")
    found = reports.explained(tmp_path / "report")
    assert found["recover"]["findings"][0]["text"] == "exited with code 7"
    assert found["crash"]["findings"][0]["text"] == "crashed with SIGSEGV (address not mapped, at 0x14)"
    assert "read_back" not in found


@pytest.mark.parametrize("sanitizer", ["address", "undefined"])
def test_a_sanitizer_reports_the_crash_as_usual(compiler, sanitizer, tmp_path):
    flags = [f"-fsanitize={sanitizer}", "-fno-sanitize=null", "-g", "-pthread", SOURCE]
    tools.run(compiler, *flags, "-o", tmp_path / "plain")
    traced = tools.build(compiler, tmp_path / "traced", *flags)
    env = {"XRAYKIT_DIR": tmp_path / "recordings"}
    assert tools.run(traced, "read_back", env=env).stdout.split("handler")[0] == (
        tools.run(tmp_path / "plain", "read_back").stdout.split("handler")[0])
    plain = tools.run(tmp_path / "plain", "crash", status=None)
    found = tools.xraykit("run", "-o", tmp_path / "report", "--", traced, "crash", status=plain.returncode)
    assert ("SEGV on unknown address" in found.stderr) == ("SEGV on unknown address" in plain.stderr)
    assert re.search(r"crashed with SIGSEGV .*:\n  main at \S+signal_user.c:\d+\n", found.stderr)


def test_a_core_dump_shows_the_fault(compiler, tmp_path):
    if not Path("/proc/sys/kernel/core_pattern").read_text().startswith("core"):
        pytest.skip("this system does not leave core dumps in the working folder")
    if resource.getrlimit(resource.RLIMIT_CORE)[1] == 0:
        pytest.skip("core dumps are forbidden here")
    traced = tools.build(compiler, tmp_path / "traced", SOURCE)
    tools.run("sh", "-c", f"ulimit -S -c $(ulimit -H -c) && exec {traced} crash", status=139, cwd=tmp_path,
              env={"XRAYKIT_DIR": tmp_path / "recordings"})
    (core,) = tmp_path.glob("core*")
    shown = tools.run("gdb", "-batch", "-nx", "-ex", "p $_siginfo._sifields._sigfault.si_addr", traced, core).stdout
    assert re.search(r"^#0 .* main ", shown, re.M) and "0x14" in shown


def test_the_handler_can_be_turned_off(compiler, tmp_path):
    traced = tools.build(compiler, tmp_path / "traced", SOURCE)
    summary = tools.xraykit("run", "-o", tmp_path / "report", "--", traced, "crash", status=139,
                            env={"XRAYKIT_OPTIONS": "signals=0"}).stderr
    assert "crashed with SIGSEGV:" in summary and "(its first line)" in summary
