"""Real logs from LLVM's runtime, and real instrumentation maps."""

import re

import pytest

from support import tools
from support.llvm_xray import assert_agrees, needs_llvm_xray
from support.tools import xraykit

CLANGXX = tools.cxx(tools.CLANG)
INSTRUMENT = ["-g", "-fxray-instrument", "-fxray-instruction-threshold=1"]
MODES = ["xray-basic", "xray-fdr", "xray-profiling"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    for name in ("first", "second"):
        tools.run(CLANGXX, *INSTRUMENT, "-fxray-shared", "-fPIC", "-shared", "-xc++", "-",
                  "-o", folder / f"lib{name}.so", input=f"int in_{name}(int x) {{ return x; }}")
    tools.run(CLANGXX, "-g", "-fxray-instrument", "-fxray-shared", "-fxray-ignore-loops",
              "-fxray-modes=" + ",".join(MODES), tools.ROOT / "tests/projects/xray_logs/modes.cpp",
              "-L", folder, "-lfirst", "-lsecond", "-Wl,-rpath,$ORIGIN", "-o", folder / "prog")
    return folder / "prog"


def record(program, mode, folder):
    premain = "patch_premain=true xray_mode=xray-basic" if mode == "xray-basic" else ""
    tools.run(program, mode, env={"XRAY_OPTIONS": f"{premain} xray_logfile_base={folder}/log.",
                                  "XRAY_BASIC_OPTIONS": "func_duration_threshold_us=0"})
    return next(folder.glob("log.*"))


@pytest.mark.parametrize("mode", MODES)
def test_each_mode_is_read_and_shared_libraries_are_named(program, mode, tmp_path):
    rows = tools.account(record(program, mode, tmp_path), "-m", program)
    counts = {name: row["count"] for name, row in rows.items()}
    assert counts == {"work()": 2, "leaf(long)": 20, "in_first(int)": 2, "in_second(int)": 4}


def test_the_commands_work_as_typed(program, tmp_path):
    log = record(program, "xray-basic", tmp_path)
    top = xraykit("account", log, "--instr_map", program, "--top=3", "--sort=sum", "--sortorder=dsc").stdout
    assert top.count("\n") == 5 and re.search(r"  modes.cpp:\d+:\d+: work\(\)$", top.splitlines()[2])
    stacks = xraykit("stack", log, "--instr_map", program, "--aggregate-threads").stdout
    assert re.search(r"#1 +leaf\(long\) +20 ", stacks)
    trace = xraykit("convert", log, "--instr_map", program, "--symbolize", "--output-format=trace_event",
                    "--no-demangle").stdout
    assert '"_Z4workv"' in trace and "argument: 4669" in trace
    graph = xraykit("graph", log, "-m", program, "-e", "count", "-c", "sum", "-v", "med", "-b", "max").stdout
    assert "leaf(long)" in tools.run("dot", "-Tsvg", input=graph).stdout


def test_a_map_in_yaml_keeps_its_names(program, tmp_path):
    xraykit("extract", program, "-s", "-o", tmp_path / "map.yaml")
    log = record(program, "xray-basic", tmp_path)
    assert tools.account(log, "-m", tmp_path / "map.yaml")["work()"]["count"] == 2


@needs_llvm_xray
def test_linked_maps_are_llvm_xrays(program, tmp_path):
    tools.run("strip", program, "-o", tmp_path / "stripped")
    for binary in (program, program.with_name("libfirst.so"), tmp_path / "stripped"):
        for flags in ([], ["-s"], ["-s", "-no-demangle"]):
            assert_agrees("extract", binary, *flags)


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "aarch64-linux-gnu"])
def test_every_function_of_an_object_file_is_listed(target, tmp_path):
    source = "inline void a() {}\nvoid b() { a(); }\nvoid c(char* p) { __xray_typedevent(1, p, 2); }"
    tools.run(CLANGXX, f"--target={target}", *INSTRUMENT, "-c", "-xc++", "-", "-o", tmp_path / "o",
              input=source)
    listed = xraykit("extract", "-s", tmp_path / "o").stdout
    functions = set(re.findall(r"id: (\d+).*function-name: '(.*)'", listed))
    assert sorted(name for _, name in functions) == ["a()", "b()", "c(char*)"]
    assert len({number for number, _ in functions}) == 3 and "kind: typed-event" in listed


def test_a_binary_with_no_sleds_is_an_error_that_names_the_fix():
    assert "-fxray-instrument" in xraykit("extract", tools.XRAYKIT, status=1).stderr
