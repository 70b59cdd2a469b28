"""AArch64 programs, built with an x86-64 xraykit and run under qemu-user."""

import pytest

from support import tools, tracing
from support.cmake import ONE_TEST, WORK, Project

GCC = "aarch64-linux-gnu-gcc"
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


@pytest.mark.parametrize("command", [
    [GCC], pytest.param([tools.CLANG, "--target=aarch64-linux-gnu"], marks=pytest.mark.slow)], ids=" ".join)
def test_cc_builds_the_runtime_for_the_target(tmp_path, command):
    (tmp_path / "work.c").write_text(WORK)
    tools.xraykit("cc", *command, tmp_path / "work.c", "-o", tmp_path / "work")
    tools.run(*QEMU, tmp_path / "work", 5, env={"XRAYKIT_DIR": tmp_path / "recordings"})
    counts = {name: row["count"] for name, row in tools.account(tmp_path / "recordings").items()}
    assert counts == {"main": 1, "step": 5}


def test_a_cmake_cross_build_reports(tmp_path):
    project = Project(tmp_path).write(ONE_TEST + """
        add_library(shared SHARED work.c)
        add_executable(linked empty.c)
        target_link_libraries(linked shared)
        add_test(NAME aborts COMMAND linked 4 abort)
    """, {"empty.c": ""})
    project.configure("-DCMAKE_SYSTEM_NAME=Linux", f"-DCMAKE_CROSSCOMPILING_EMULATOR={';'.join(QEMU)}",
                      compiler=GCC)
    project.build()
    assert "give_up" in project.ctest(status=8).output
    assert project.counts("work") == {"main": 1, "step": 3}
    assert project.counts("aborts") == {"main": 1, "step": 4, "give_up": 1}


@pytest.mark.parametrize("name", ["stack_overflow.c", "abort.c"])
def test_a_crash_keeps_its_status_when_x86_64_is_emulated(name, tmp_path):
    case = tracing.HardCase(tracing.HARD_CASES / name)
    case.check(tracing.record(tmp_path / "recordings", "qemu-x86_64", *case.build("gcc", tmp_path), status=case.status))


# qemu-user cannot exec a foreign program, and ignores MADV_WIPEONFORK.
NOT_UNDER_QEMU = {"spawn", "exec_chain", "raw_fork"}


@pytest.mark.slow
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("case", [case for case in tracing.hard_cases() if case.source.stem not in NOT_UNDER_QEMU],
                         ids=lambda case: case.source.stem)
def test_hard_cases_with_the_portable_hooks(case, level, tmp_path):
    command = case.build(GCC, tmp_path, level)
    case.check(tracing.record(tmp_path / "recordings", *QEMU, *command, status=case.status, timeout=300))
