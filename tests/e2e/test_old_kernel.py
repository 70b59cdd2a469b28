"""Kernels up to 6.8 lay out a process differently, so the runtime is also run on Debian 12's own."""

import shlex

import pytest

from support import tools, tracing, virtual_machine


def test_a_vdso_just_above_the_stack_loses_no_slow_call(tmp_path):
    tools.run("gcc", "-c", tracing.PROGRAMS / "vdso_above_stack.c", "-o", tmp_path / "layout.o")
    program = tools.build("gcc", tmp_path / "scenarios", tmp_path / "layout.o", tracing.PROGRAMS / "scenarios.c")
    row = tools.account(tracing.record(tmp_path / "recordings", program, "slow-spin", 10_000_000))["mostly_fast"]
    assert row["timed"] < row["count"] / 10 and row["max_ns"] >= 19.9e6


@pytest.mark.slow
def test_hard_cases_on_debians_kernel(tmp_path):
    script, files, runs = ["uname -r >release"], [], {}
    for compiler in ("gcc", tools.CLANG):
        (tmp_path / compiler).mkdir()
        for case in tracing.hard_cases():
            command = case.build(compiler, tmp_path / compiler)
            name = f"{compiler}-{case.source.stem}"
            script.append(f"XRAYKIT_DIR=$PWD/{name} {shlex.join(map(str, command))}; echo $? >{name}.status")
            files += command
            runs[name] = case
    # About one process in 25 has the vDSO just above its stack.
    files.append(tools.build("gcc", tmp_path / "scenarios", tracing.PROGRAMS / "scenarios.c"))
    script.append(f"for i in $(seq 100); do XRAYKIT_DIR=$PWD/slow/$i {files[-1]} slow-last 200000; done")

    results = virtual_machine.run_script(tmp_path, "\n".join(script), files)
    assert (results / "release").read_text().startswith("6.1.")
    for name, case in runs.items():
        assert int((results / f"{name}.status").read_text()) == case.status, name
        case.check(results / name)
    for number in range(1, 101):
        row = tools.account(results / f"slow/{number}")["mostly_fast"]
        assert row["timed"] < row["count"] == 200001 and row["max_ns"] >= 19.9e6
