"""`xraykit run` around a program, a script and Make."""

import contextlib
import os
import pty
import shutil
import signal
import subprocess

import pytest

from support import processes, reports, tools

SOURCES = tools.ROOT / "tests/projects/meson"


@pytest.fixture(scope="module")
def subject(tmp_path_factory):
    """Usage: subject pass|fail|abort|hang COUNT. It calls work() COUNT times."""
    folder = tmp_path_factory.mktemp("subject")
    for name in ("left", "right"):
        tools.build(tools.CLANG, folder / f"{name}.o", "-c", f"-DNAME={name}", SOURCES / "library.c")
    return tools.build(tools.CLANG, folder / "subject", SOURCES / "subject.c", *folder.glob("*.o"))


class Place:
    """A working directory, with a TMPDIR of its own."""

    def __init__(self, folder):
        self.cwd, self.temporary, self.marker = folder / "work", folder / "tmp", folder / "marker"
        self.report = self.cwd / "xray-report"
        self.env = {"TMPDIR": self.temporary, "HANG_MARKER": self.marker}
        self.cwd.mkdir()
        self.temporary.mkdir()

    def run(self, *arguments, **how):
        return tools.xraykit("run", *arguments, cwd=self.cwd, env=self.env, **how)

    @contextlib.contextmanager
    def started(self, *command, launcher=(), **how):
        how = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | how
        process = subprocess.Popen([*launcher, tools.XRAYKIT, "run", "--", *command], cwd=self.cwd,
                                   env=tools.environment(**self.env), start_new_session=True, **how)
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def only_test(self):
        (test,) = reports.tests(self.report).values()
        return test

    def notes(self):
        return {note["key"] for note in reports.load(self.report / "summary.json")["notes"]}


@pytest.fixture
def place(tmp_path):
    return Place(tmp_path)


def test_one_program_keeps_its_stdout_and_leaves_only_the_report(place, subject):
    result = place.run(subject, "pass", "5")
    assert result.stdout == "done\n"
    assert result.stderr.strip() == (place.report / "summary.txt").read_text().strip()
    assert reports.counts(place.report) == {"main": 1, "work": 5, "left": 5, "right": 5}
    assert (place.only_test()["name"], place.only_test()["status"]) == ("subject", "passed")
    assert list(place.cwd.iterdir()) == [place.report] and list(place.temporary.iterdir()) == []


def test_the_command_gets_its_words_input_and_signal_state_untouched(place):
    script = 'cat; printf "[%s]" "$@"; ls; ls /proc/$$/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
    command = ["sh", "-c", script, "sh", "", "-o", "--help", "@file", "a b"]
    launcher = ["env", "--ignore-signal=CHLD,HUP", "--block-signal=USR1"]
    plain = tools.run(*launcher, *command, input="text", cwd=place.cwd)
    recorded = tools.run(*launcher, tools.XRAYKIT, "run", *command, input="text", cwd=place.cwd)
    assert recorded.stdout == plain.stdout
    assert place.only_test()["name"] == "sh" and place.only_test()["notes"][0]["key"] == "no_trace"


@pytest.mark.parametrize("ending, returncode", [("fail", 1), ("skip", 77), ("abort", -signal.SIGABRT)])
def test_it_ends_as_the_command_did(place, subject, ending, returncode):
    with place.started(subject, ending, "1") as process:
        assert process.wait(60) == returncode
    assert place.only_test()["status"] == "failed"
    assert ("give_up" in str(place.only_test()["open_stacks"])) == (ending == "abort")


def test_a_command_that_cannot_start_makes_no_report(place):
    assert "no-such-program" in place.run("no-such-program", status=127).stderr
    assert "Permission denied" in place.run(SOURCES / "subject.c", status=126).stderr
    assert list(place.cwd.iterdir()) == list(place.temporary.iterdir()) == []


def test_many_short_workers_add_up_even_those_that_end_last(place, subject):
    place.run("sh", "-c", 'seq 300 | xargs -P4 -n1 "$0" pass; "$0" pass 1 &', subject)
    assert reports.counts(place.report)["work"] == 300 * 301 // 2 + 1


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_stops_everything_and_the_report_shows_where(place, subject, stop):
    with place.started("bash", "-c", '"$0" hang 2; true', subject) as process:
        hung = processes.hanging(place.marker)
        # A shell sits out a SIGINT that its child did not get.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        assert process.wait(60) == -stop
        assert not processes.is_running(hung)
    assert place.only_test()["open_stacks"][0]["calls"] == ["main", "wait_forever"]
    assert "interrupted" in place.notes()


def test_ctrl_c_at_a_terminal_arrives_once(place):
    script = f"""
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
open({str(place.marker)!r}, 'w').write('0\\n')
signal.sigwait([signal.SIGINT])
sys.exit(4 if signal.sigtimedwait([signal.SIGINT], 0.5) else 3)"""
    keyboard, terminal = pty.openpty()
    with place.started("/usr/bin/python3", "-c", script, stdin=terminal,
                       preexec_fn=lambda: os.close(os.open(os.ttyname(terminal), os.O_RDWR))) as process:
        processes.hanging(place.marker)
        os.write(keyboard, b"\x03")
        assert process.wait(60) == 3
    os.close(keyboard)
    os.close(terminal)
    assert place.report.exists()


def test_the_command_does_not_outlive_a_killed_run(place, subject):
    with place.started(subject, "hang", "1") as process:
        hung = processes.hanging(place.marker)
        process.kill()
        processes.wait_until(lambda: not processes.is_running(hung))
    assert len(list(place.temporary.glob("*/recordings/*.xraykit"))) == 1


def test_a_server_that_the_command_means_to_leave_is_left_and_noted(place, subject):
    script = '"$0" hang 1 & until [ -s "$HANG_MARKER" ]; do sleep 0.01; done'
    with place.started("sh", "-c", script, subject) as process:
        assert process.wait(60) == 0
        assert processes.is_running(processes.hanging(place.marker))
    assert "left_running" in place.notes()


def test_mistakes_are_refused_before_the_command_runs(place):
    (place.cwd / "mine").mkdir()
    (place.cwd / "mine/precious").touch()
    for options in (["-omine"], ["--baseline=mine"], ["--fail-on=calls=5%"], ["-o", "mine/precious/x"]):
        assert place.run(*options, "touch", "ran", status=1).stderr.startswith("xraykit: ")
    assert sorted(path.name for path in place.cwd.rglob("*")) == ["mine", "precious"]


def test_a_report_that_fails_keeps_the_recordings_and_the_status(place, subject):
    result = place.run("sh", "-c", '"$0" pass 4; mkdir xray-report; touch xray-report/precious', subject)
    (kept,) = place.temporary.iterdir()
    assert str(kept) in result.stderr and (place.report / "precious").exists()
    assert tools.account(kept)["work"]["count"] == 4


def test_recordings_in_the_users_own_folder_are_left_alone(place, subject):
    place.env["XRAYKIT_DIR"] = place.cwd / "mine"
    tools.run(subject, "pass", "7", env=place.env)
    place.run(subject, "pass", "2")
    assert tools.account(place.cwd / "mine")["work"]["count"] == 7
    assert reports.counts(place.report)["work"] == 2


def test_a_gate_fails_a_run_that_passed(place, subject):
    place.run("-o", "old", subject, "pass", "1000")
    assert "its own input" in place.run("-o", "old", "--baseline=old", "false", status=1).stderr
    gate = ["--baseline=old", "--fail-on", "calls=5%", subject]
    place.run(*gate, "pass", "1000")
    place.run("--baseline=old", subject, "pass", "2000")
    assert "work" in place.run(*gate, "pass", "2000", status=1).stderr.partition("baseline")[2]


def test_the_make_sample(place, compiler):
    shutil.copytree(tools.ROOT / "samples/make", place.cwd, dirs_exist_ok=True, ignore=lambda *_: ["build"])
    make = ["make", "check", f"CC={compiler}", f"XRAYKIT={tools.XRAYKIT}"]
    assert "xraykit" not in tools.run(*make, cwd=place.cwd).stdout
    assert "divides" in tools.run(*make, cwd=place.cwd, env={"SANITIZER": "xray"}).stderr
    report = place.cwd / "build/xray/xray-report"
    assert {name: reports.counts(report, name)["is_prime"] for name in reports.tests(report)} == {
        "is_prime": 2, "count_primes": 5000}

    place.run(*make, "SANITIZER=XRay,undefined")
    assert reports.counts(place.report) == reports.counts(place.cwd / "build/xray-undefined/xray-report")
    assert list(place.temporary.iterdir()) == []
