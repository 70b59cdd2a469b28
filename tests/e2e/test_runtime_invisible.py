"""The program cannot tell that it is traced, however it is linked or loaded."""

import re
import sys
from pathlib import Path

import pytest

from support import tools, tracing

ARCHIVE = tools.PREFIX / "lib/xraykit/libxraykit_runtime.a"
PLAIN = tracing.HardCase(tracing.HARD_CASES / "plain.c")
IN_STATIC_PROGRAMS = {"__cxa_atexit", "__ehdr_start", "__pthread_getspecific", "__pthread_key_create", "__real_prctl",
                      "__pthread_key_delete", "__pthread_setspecific", "__real_syscall", "__register_atfork",
                      "__abort_msg", "__errno_location", "__sigaction", "__sigaltstack"}


def test_with_no_variable_nothing_is_written_or_printed(scenarios, tmp_path):
    result = tools.run(scenarios, "children", cwd=tmp_path)
    assert result.stdout + result.stderr == "" and not list(tmp_path.iterdir())


@pytest.mark.parametrize("variables", [
    {"XRAYKIT_DIR": "recordings"},
    {"XRAYKIT_TIME_TRACE_FILE": "trace.json", "XRAYKIT_OPTIONS": "exclude=list"},
    {"XRAY_OPTIONS": "xray_mode=xray-basic"},
], ids=["recorder", "time-trace", "basic"])
def test_everything_observable_is_as_in_a_plain_build(compiler, variables, tmp_path):
    flags = ["-rdynamic", tracing.PROGRAMS / "observer.c", "-lm"]
    tools.run(compiler, "-pthread", *flags, "-o", tmp_path / "plain")
    traced = tools.build(compiler, tmp_path / "traced", *flags)
    results = [tools.run(program, env=variables, status=3, cwd=tmp_path) for program in (tmp_path / "plain", traced)]
    assert results[0].stdout == results[1].stdout and results[1].stderr == ""
    assert len(list(tmp_path.iterdir())) > 2

    def loader_view(program):
        return re.findall(r"\((?:NEEDED|RPATH|RUNPATH)\).*", tools.run("readelf", "-d", program).stdout)
    assert loader_view(tmp_path / "plain") == loader_view(traced)


@pytest.mark.parametrize("flag", ["-mavx", "-mavx512f"])
@pytest.mark.parametrize("handler", [[], ["-DHANDLER"]], ids=["recorder", "handler"])
def test_vectors_keep_their_full_width(compiler, flag, handler, tmp_path):
    if f" {flag[2:]} " not in Path("/proc/cpuinfo").read_text():
        pytest.skip(f"this processor lacks {flag}")
    program = tools.build(compiler, tmp_path / "vectors", "-O2", flag, *handler, tracing.PROGRAMS / "vectors.c")
    recordings = tracing.record(tmp_path / "recordings", program)
    assert handler or tracing.counts(recordings)["sum"] == 600 * 601 // 2


def assert_archive_is_self_contained(archive):
    symbols = [line.split()[-2:] for line in tools.run("nm", archive).stdout.splitlines() if " " in line]
    defined = {name for kind, name in symbols if kind == "T"}
    foreign = {name for kind, name in symbols if kind in "UWVw" and "xray" not in name} - defined
    # A shared inline function would be swapped for the program's instrumented copy; libc's string functions
    # would clobber vector registers.
    assert foreign <= {"_GLOBAL_OFFSET_TABLE_", "__environ", "__rseq_offset", "_r_debug",
                       "__cxa_current_exception_type", "__cxa_get_globals"} | IN_STATIC_PROGRAMS
    assert not [name for _, name in symbols if "_GLOBAL__sub_I" in name], "would run after the runtime has started"


def test_the_runtime_needs_only_libc():
    assert_archive_is_self_contained(ARCHIVE)


@pytest.mark.slow
def test_the_runtime_built_by_each_compiler(compiler, tmp_path):
    tools.run("cmake", "-S", tools.ROOT / "runtime", "-B", tmp_path, "-G", "Ninja",
              f"-DCMAKE_CXX_COMPILER={tools.cxx(compiler)}", "-DCMAKE_BUILD_TYPE=Debug")
    tools.run("cmake", "--build", tmp_path)
    archive = tmp_path / "lib/xraykit/libxraykit_runtime.a"
    assert_archive_is_self_contained(archive)
    for name in ("registers.c", "signal_jump.c", "fork.c"):
        case = tracing.HardCase(tracing.HARD_CASES / name)
        tools.xraykit("cc", compiler, "-c", case.source, "-o", tmp_path / "case.o")
        tools.run(compiler, tmp_path / "case.o", "-Wl,-u,xraykit_link_module", archive, "-o", tmp_path / "case")
        case.check(tracing.record(tmp_path / name, tmp_path / "case"))


@pytest.mark.parametrize("flags", [
    "-no-pie -fno-pie", "-static", "-static-pie", "-fuse-ld=gold", "-fuse-ld=lld", "-fuse-ld=mold", "-fno-plt",
    "-fvisibility=hidden -Wl,-z,now", "-O2 -flto", "-gsplit-dwarf", "-fcf-protection",
    *(f"-ffunction-sections -Wl,--gc-sections -fuse-ld={linker}" for linker in ("bfd", "gold", "lld", "mold")),
])
def test_ways_to_link(compiler, flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Where clang leaves split debug information.
    folder = tmp_path / "a space"
    folder.mkdir()
    PLAIN.check(tracing.record(folder / "recordings", *PLAIN.build(compiler, folder, *flags.split())))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_under_gdb_with_breakpoints_on_the_sleds(compiler, level, tmp_path):
    (program,) = PLAIN.build(compiler, tmp_path, level)
    steps = ["break *probe_mid", "run", "backtrace", "finish", "continue", "delete", "continue"]
    result = tools.run("gdb", "-batch", "-nx", *(word for step in steps for word in ("-ex", step)), program,
                       env={"XRAYKIT_DIR": tmp_path / "recordings"})
    assert result.stdout.count("Breakpoint 1,") == 2 and "exited normally" in result.stdout
    PLAIN.check(tmp_path / "recordings")


@pytest.fixture(scope="module")
def plugins(compiler, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    tools.run(compiler, "-pthread", tracing.PROGRAMS / "host.c", "-o", folder / "plain-host")
    tools.build(compiler, folder / "traced-host", tracing.PROGRAMS / "host.c")
    for name in "ab":
        tools.build(compiler, folder / f"{name}.so", "-shared", "-fPIC", "-Wl,--no-undefined", f"-DNAME=in_{name}",
                    tracing.PROGRAMS / "plugin.c")
    return folder


@pytest.mark.parametrize("host", ["plain-host", "traced-host"])
@pytest.mark.parametrize("steps", ["./a.so ./b.so", "-./a.so -./b.so", "keys ./a.so ./b.so", "-./a.so -./b.so " * 300],
                         ids=["two", "same-address", "many-keys", "reloaded"])
def test_plugins(plugins, host, steps, tmp_path):
    recordings = tracing.record(tmp_path, plugins / host, *steps.split(), cwd=plugins)
    (recording,) = recordings.iterdir()
    found = tracing.counts(recording)
    assert found["in_a"] == found["in_b"] == 100 * steps.count("a.so")
    assert recording.stat().st_size < 1e6


def test_a_library_in_python(plugins, tmp_path):
    tracing.record(tmp_path, sys.executable, "-c", "import ctypes; ctypes.CDLL('./a.so').run()", cwd=plugins)
    assert tracing.paths(tmp_path) == {"run": 1, "run;in_a": 100}


def test_a_recording_is_private_and_holds_arguments_only_on_request(scenarios, tmp_path):
    def recorded(name, options):
        (recording,) = tracing.record(tmp_path / name, scenarios, "leaf", "1", "an-argument", options=options,
                                      env={"TOKEN": "a-secret"}).iterdir()
        assert recording.stat().st_mode & 0o777 == 0o600 and b"a-secret" not in recording.read_bytes()
        return recording.read_bytes()
    assert b"an-argument" not in recorded("default", "")
    assert b"an-argument" in recorded("asked", "arguments=1")
