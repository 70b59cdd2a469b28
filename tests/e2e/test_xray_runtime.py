"""XRay's modes and C interface, beside LLVM's own runtime and llvm-xray."""

import csv
import re
import shutil

import pytest

from support import tools, tracing
from support.tracing import EVERY_CALL

MODES = ["xray-basic", "xray-fdr", "xray-profiling"]
CLANGS = [compiler for compiler in tools.COMPILERS if compiler.startswith("clang")]


def logs(folder):
    return sorted(folder.glob("xray-log.*"))


def llvm_counts(log, program, *flags):
    table = tools.run("llvm-xray-22", "account", log, "--instr_map", program, "--format=csv", *flags).stdout
    return {row["function"].split("(")[0]: int(row["count"]) for row in csv.DictReader(table.splitlines())}


@pytest.fixture(scope="module", params=CLANGS)
def api(request, tmp_path_factory):
    """The same object, linked with LLVM's runtime and with ours."""
    folder, clang = tmp_path_factory.mktemp("api"), tools.cxx(request.param)
    tools.run(clang, "-std=c++20", "-fxray-instrument", "-fxray-instruction-threshold=100000", "-fxray-ignore-loops",
              "-c", tracing.PROGRAMS / "xray_api.cpp", "-o", folder / "api.o")
    tools.run(clang, "-fxray-instrument", "-fxray-modes=" + ",".join(MODES), "-pthread", folder / "api.o",
              "-o", folder / "llvm")
    tools.xraykit("cc", clang, "-pthread", folder / "api.o", "-o", folder / "ours")
    return folder


@pytest.mark.parametrize("part", ["handlers", "own-mode", "patching", *MODES])
def test_the_interface_answers_as_llvm_does(api, part, tmp_path):
    (tmp_path / "llvm").mkdir()
    expected = tools.run(api / "llvm", part, cwd=tmp_path / "llvm").stdout
    assert tools.run(api / "ours", part, cwd=tmp_path).stdout == expected
    assert tools.run(api / "ours", part, cwd=tmp_path / "llvm", env={"XRAYKIT_DIR": "recordings"}).stdout == expected
    assert len(logs(tmp_path)) == {"xray-fdr": 2}.get(part, part in MODES)
    for log in logs(tmp_path):
        assert tracing.counts(log) == {"parent": 3, "leaf": 3}
    if part == "xray-profiling":
        assert "buffers = 4" in expected and (tmp_path / "buffers.bin").read_bytes() == logs(tmp_path)[0].read_bytes()


def test_arguments_and_events_reach_convert(api, tmp_path):
    tools.run(api / "ours", "events", cwd=tmp_path, env={"XRAY_OPTIONS": "xray_mode=xray-fdr", **EVERY_CALL})
    (log,) = logs(tmp_path)
    has_events = b"custom\0" in (api / "api.o").read_bytes()
    for tool in ("llvm-xray-22", tools.XRAYKIT):
        text = tools.run(tool, "convert", log, "--output-format=yaml").stdout
        assert "args: [ 4660 ]" in text
        assert ("data: custom" in text and "data: typed" in text) == has_events


@pytest.mark.parametrize("clang", CLANGS)
@pytest.mark.parametrize("mode", MODES[:2])
@pytest.mark.parametrize("name", ["plain.c", "exception.cpp", "tail_calls.c", "deep_recursion.c"])
def test_llvm_xray_reads_our_logs(clang, mode, name, tmp_path):
    case = tracing.HardCase(tracing.HARD_CASES / name)
    (program,) = case.build(clang, tmp_path, "-O2")
    result = tools.run(program, cwd=tmp_path,
                       env={"XRAY_OPTIONS": f"xray_mode={mode} patch_premain=true verbosity=1", **EVERY_CALL})
    (log,) = logs(tmp_path)
    assert re.fullmatch(rf"==\d+==XRay: Log file in '{log.name}'\n", result.stderr)
    assert re.fullmatch(rf"xray-log\.{program.name}\.\w{{6}}", log.name) and log.stat().st_mode & 0o777 == 0o600
    assert case.pairs("expect").items() <= llvm_counts(log, program).items()


# With every call kept, a log of these takes up to 3.5 GB.
LARGE_LOGS = ("hot_signals", "hot_threads")


@pytest.mark.parametrize("case", [
    pytest.param(case, id=case.source.stem, marks=[pytest.mark.slow] * (case.source.stem in LARGE_LOGS))
    for case in tracing.hard_cases()])
def test_every_mode_survives_the_hard_cases(case, compiler, tmp_path):
    command = case.build(compiler, tmp_path)
    for mode in MODES:
        case.check(tracing.record(tmp_path / mode, *command, status=case.status,
                                  env={"XRAY_OPTIONS": f"xray_mode={mode}", **EVERY_CALL}), tree=False)
        shutil.rmtree(tmp_path / mode)


@pytest.mark.parametrize("options, starts", [
    ("xray_mode=xray-basic prepatch_main=true", True),
    ("xray_naive_log=true,patch_premain=1", True),
    ("xray_mode='xray-fdr':verbosity=0", True),
    ("xray_mode=xray-basic patch_premain=false", False),
    ("patch_premain=true", False),
])
def test_what_starts_a_mode(scenarios, options, starts, tmp_path):
    assert tools.run(scenarios, "sleep", cwd=tmp_path, env={"XRAY_OPTIONS": options}).stderr == ""
    assert [tracing.counts(log).get("sleeper") for log in logs(tmp_path)] == [1] * starts


@pytest.mark.parametrize("options, hint", [("xray_mod=xray-basic", "xray_mode"), ("xray_mode=basic", "xray-basic")])
def test_mistakes_get_a_hint(scenarios, options, hint, tmp_path):
    assert hint in tools.run(scenarios, cwd=tmp_path, env={"XRAY_OPTIONS": options}).stderr


@pytest.mark.parametrize("variables, reason", [
    ({"XRAY_OPTIONS": "xray_mode=xray-basic"}, "under 5 us"),
    ({"XRAY_OPTIONS": "xray_mode=xray-fdr"}, "under 5 us"),
    ({"XRAY_OPTIONS": "xray_mode=xray-fdr", "XRAY_FDR_OPTIONS": "func_duration_threshold_us=0 buffer_max=4"}, "wrap"),
    ({"XRAY_OPTIONS": "xray_mode=xray-basic", "XRAYKIT_OPTIONS": "max_log_size=1M", **EVERY_CALL}, "size limit"),
    ({"XRAY_OPTIONS": "xray_mode=xray-basic", "XRAY_BASIC_OPTIONS": "max_stack_depth=1"}, "max_stack_depth"),
])
def test_a_log_that_lacks_calls_says_so(scenarios, variables, reason, tmp_path):
    tools.run(scenarios, "leaf", 1000000, cwd=tmp_path, env=variables)
    (log,) = logs(tmp_path)
    assert log.stat().st_size <= 1 << 20 and tracing.counts(log).get("leaf", 0) < 100000
    assert any(reason in note["text"] and note["lower_bound"] for note in tracing.notes(log).values())
