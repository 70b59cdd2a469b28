"""`xraykit cc` in front of each kind of compiler command."""

import os
import shutil

import pytest

from support import tools
from support.cmake import WORK

CALLS = {"main": 1, "step": 3}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work.c").write_text(WORK)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def cc(*arguments, **options):
    result = tools.xraykit("cc", *arguments, **options)
    assert options.get("status", 0) != 0 or result.stderr == ""
    return result


def calls(program="./work", runner=()):
    shutil.rmtree("recordings", ignore_errors=True)
    tools.run(*runner, program, 3, env={"XRAYKIT_DIR": "recordings"})
    if not os.path.exists("recordings"):
        return None
    return {name: row["count"] for name, row in tools.account("recordings").items()}


@pytest.mark.parametrize("steps", [
    ["-c work.c -o a.o", "a.o"],
    ["-static work.c"],
    ["-x c work.c"],
    ["-fxray-instrument work.c"],
    ["-fxray-instrument -c work.c -o a.o", "-fxray-instrument a.o"],
    ["-E work.c -o a.i", "a.i"],
    ["-S work.c -o a.s", "-c a.s -o a.o", "a.o"],
    ["-c work.c -o a.o", "-r a.o -o b.o", "b.o"],
    ["-x c-header work.c -o header.gch", "work.c"],
    ["-flto -c work.c -o a.o", "-flto a.o"],
    ["-nodefaultlibs work.c -lc -lgcc"],
    ["-fPIC -shared -Wl,--no-undefined work.c -o libwork.so", "./libwork.so"],
], ids=" then ".join)
def test_each_way_of_building_is_traced(compiler, steps):
    for step in steps[:-1] + [steps[-1] + " -o work"]:
        cc(compiler, "-Werror", *step.split())
    assert calls() == CALLS


def test_response_files_are_understood(compiler, folder):
    (folder / "compile.rsp").write_text("-c\r\n'work.c' -o \"a b.o\"\n")
    (folder / "link.rsp").write_text('"a b.o" -o work')
    cc(compiler, "-Werror", "@compile.rsp")
    cc(compiler, "-Werror", "@link.rsp")
    assert calls() == CALLS


@pytest.mark.parametrize("question", ["--version", "-v", "-dumpmachine", "-print-search-dirs"])
def test_questions_get_the_compilers_own_answer(compiler, question):
    ours, theirs = tools.xraykit("cc", compiler, question), tools.run(compiler, question)
    assert (ours.stdout, ours.stderr) == (theirs.stdout, theirs.stderr)


def test_the_compilers_failure_is_passed_on(compiler):
    assert "error" in cc(compiler, "-x", "c", "-", input="nonsense", status=1).stderr


def test_ccache_keeps_instrumented_and_plain_objects_apart(compiler, folder):
    env = {"CCACHE_DIR": folder / "ccache"}
    for switch, expected in [("xray", CALLS), ("off", None), ("xray", CALLS)]:
        cc("ccache", compiler, "-c", "work.c", env=env | {"SANITIZER": switch})
        cc("ccache", compiler, "work.o", "-o", "work", env=env | {"SANITIZER": switch})
        assert calls() == expected
    assert "direct_cache_hit\t1\n" in tools.run("ccache", "--print-stats", env=env).stdout


def test_a_file_can_opt_out(compiler, folder):
    (folder / "quiet.c").write_text("__attribute__((constructor)) void quiet(void) {}\n")
    cc(compiler, "-Werror", "-fno-xray-instrument", "-c", "quiet.c")
    cc(compiler, "work.c", "quiet.o", "-o", "work")
    assert calls() == CALLS


def test_a_users_threshold_wins():
    cc(tools.CLANG, "-fxray-instruction-threshold=500", "work.c", "-o", "work")
    assert calls() == {"main": 1}


def test_a_compiler_is_known_by_what_it_is_not_by_its_name(folder):
    wrapper = folder / "gcc"
    wrapper.touch(0o755)
    for real in [tools.CLANG, "/usr/bin/gcc"]:
        wrapper.write_text(f'#!/bin/sh\nexec {real} "$@"\n')
        cc(wrapper, "work.c", "-o", "work")
        assert calls() == CALLS


def test_sanitizers_are_added_in_any_letter_case():
    for switch, expected in [("Address", None), ("XRAY, address", CALLS)]:
        cc("gcc", "work.c", "-o", "work", env={"SANITIZER": switch})
        assert "__asan_init" in tools.run("nm", "work").stdout
        assert calls() == expected


@pytest.mark.parametrize("arguments, switch, advice", [
    (["gcc"], "xrya", "Did you mean 'xray'?"),
    (["no-such-compiler"], "xray", "cannot find the compiler 'no-such-compiler'"),
    (["gcc", "-m32"], "xray", "set SANITIZER=off"),
    ([tools.CLANG, "-target", "riscv64-linux-gnu"], "xray", "x86-64 or AArch64"),
])
def test_errors_name_the_fix(arguments, switch, advice):
    assert advice in cc(*arguments, "-c", "work.c", env={"SANITIZER": switch}, status=1).stderr


def test_the_program_finds_the_analyzer_where_it_was_at_link_time(folder):
    cc("gcc", "work.c", "-o", "work")
    tools.run("./work", 3, env={"XRAYKIT_TIME_TRACE_FILE": "trace.json", "PATH": "/nowhere"})
    assert "Total step" in (folder / "trace.json").read_text()


def test_a_cache_that_others_can_write_is_not_used(folder):
    (folder / "xraykit").mkdir()
    (folder / "xraykit").chmod(0o777)
    cc("gcc", "work.c", "-o", "work", env={"XDG_CACHE_HOME": folder, "HOME": "/dev/null", "TMPDIR": folder})
    assert not list((folder / "xraykit").iterdir())
    assert calls() == CALLS
