"""Each caller in the stack of a dead test has the line that gdb gives it."""

import re

import pytest

from support import reports, tools, tracing

SOURCE = tracing.PROGRAMS / "call_lines.cpp"


def lines_by_gdb(program, *arguments):
    gdb = ["gdb", "-batch", "-nx", "-ex", "run", "-ex", "backtrace", "--args"]
    backtrace = tools.run(*gdb, program, *arguments).stdout
    return {name: int(line) for name, line in re.findall(r"^#.* (\w+) \(.*call_lines.cpp:(\d+)$", backtrace, re.M)}


def stack_in(report):
    (test,) = reports.tests(report).values()
    (stack,) = test["open_stacks"]
    return dict(zip(stack["calls"], stack["call_lines"], strict=True))


@pytest.mark.parametrize("rounds", [0, 100_000], ids=["timed", "cheap"])
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -no-pie -fno-pie", "-O2 -gsplit-dwarf"])
def test_callers_have_gdbs_lines(compiler, flags, rounds, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Where clang leaves split debug information.
    program = tools.build(compiler, tmp_path / "t", *flags.split(), SOURCE)
    summary = tools.xraykit("run", "-o", tmp_path / "report", "--", program, rounds, status=134).stderr
    expected = lines_by_gdb(program, rounds)
    known = {name: expected[name] for name in ("main", "compare", "under_a_span", "through_inlined")}
    # Nothing instrumented was called from the first, and qsort was called from the second.
    assert stack_in(tmp_path / "report") == known | {"innermost": 0, "through_libc": 0, "a span": 0}
    opened = tools.xraykit("stack", "--open", tmp_path / "report").stdout
    assert re.search(r"innermost  at \S+:\d+ \(its first line\)", opened)
    assert f"under_a_span at call_lines.cpp:{known['under_a_span']}" in summary


def test_a_librarys_lines_are_kept_by_a_merge(compiler, tmp_path):
    library = tools.build(compiler, tmp_path / "libchain.so", "-shared", "-fPIC", SOURCE)
    tools.run(compiler, library, "-o", tmp_path / "t")
    tools.xraykit("run", "-o", "report", "--", "./t", 0, status=134, cwd=tmp_path)
    tools.xraykit("merge", "report", "-o", "merged", cwd=tmp_path)
    line = lines_by_gdb(tmp_path / "t", 0)["compare"]
    assert stack_in(tmp_path / "merged")["compare"] == line
    assert re.search(rf"compare  at \S+:{line}$", tools.xraykit("stack", "--open", tmp_path / "merged").stdout, re.M)
