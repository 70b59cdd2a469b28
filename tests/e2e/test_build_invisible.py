"""What builds without the switch builds with it, and gives the same artefacts."""

import pytest

from support import meson, tools, tracing
from support.cmake import Project

LINKERS = ["bfd", "gold", "lld", "mold"]


def write(folder, **sources):
    for name, text in sources.items():
        (folder / name.replace("_", ".")).write_text(text + "\n")


@pytest.mark.parametrize("linker", LINKERS)
def test_a_library_exports_what_it_did(compiler, linker, tmp_path):
    write(tmp_path, api_c="int api(void) { return 1; }")
    flags = ["-shared", "-fPIC", f"-fuse-ld={linker}", tmp_path / "api.c"]
    tools.run(compiler, *flags, "-o", tmp_path / "plain.so")
    tools.build(compiler, tmp_path / "traced.so", *flags)
    plain, traced = (tools.run("nm", "-Dj", "--defined-only", tmp_path / name).stdout
                     for name in ("plain.so", "traced.so"))
    assert plain == traced


@pytest.mark.parametrize("linker", LINKERS)
def test_dead_code_is_still_dropped(compiler, linker, tmp_path):
    write(tmp_path, main_c="int absent(void); int unused(void) { return absent(); }\n"
                           "int used(void) { return 0; } int main(void) { return used(); }")
    program = tools.build(compiler, tmp_path / "main", "-ffunction-sections", "-Wl,--gc-sections",
                          f"-fuse-ld={linker}", tmp_path / "main.c")
    assert tracing.counts(tracing.record(tmp_path / "out", program)) == {"main": 1, "used": 1}


def test_a_real_link_error_is_printed_once(compiler, tmp_path):
    write(tmp_path, main_c="int absent(void); int main(void) { return absent(); }")
    tools.xraykit("cc", compiler, "-c", "main.c", cwd=tmp_path)
    result = tools.xraykit("cc", compiler, "main.o", cwd=tmp_path, status=1)
    assert result.stderr.count("undefined reference to `absent'") == 1


@pytest.mark.parametrize("excluded", ["vendor", "first"])
def test_leaving_out_a_file_or_target_suits_precompiled_headers(compiler, excluded, tmp_path):
    project = Project(tmp_path).write("""
        add_compile_options(-Werror)
        add_library(first first.cpp)
        target_precompile_headers(first PRIVATE <cstdio>)
        add_executable(second main.cpp vendor/vendored.cpp)
        target_precompile_headers(second REUSE_FROM first)
        target_link_libraries(second first)
        add_test(NAME second COMMAND second)""", languages="CXX", files={
        "first.cpp": "int first() { return 0; }\n",
        "vendor/vendored.cpp": "int vendored() { return 0; }\n",
        "main.cpp": "int first(), vendored();\nint main() { return first() + vendored(); }\n"})
    project.run_all(f"-DXRAYKIT_EXCLUDE={excluded}", compiler=compiler)
    assert set(project.counts("second")) == {"main", "vendored()" if excluded == "first" else "first()"}


def test_instrumented_objects_link_where_the_runtime_does_not(compiler, tmp_path):
    project = Project(tmp_path).write("""
        add_library(leaf OBJECT leaf.c)
        add_executable(bare bare.c)
        target_link_options(bare PRIVATE -nostdlib -static)
        target_link_libraries(bare leaf)
        add_custom_target(by_hand ALL ${CMAKE_C_COMPILER} ${CMAKE_SOURCE_DIR}/main.c $<TARGET_OBJECTS:leaf> -o main)
        add_dependencies(by_hand leaf)
        add_test(NAME bare COMMAND bare)
        add_test(NAME by_hand COMMAND ./main)""", files={
        "leaf.c": "int leaf(int x) { return x - 1; }\n",
        "main.c": "int leaf(int);\nint main(void) { return leaf(1); }\n",
        "bare.c": 'int leaf(int);\nvoid _start(void) { __asm__ volatile("syscall" : : "a"(60), "D"(leaf(1))); }\n'})
    assert "100% tests passed" in project.run_all(compiler=compiler).output


@pytest.mark.parametrize("compiler, flag", [("gcc", "-pg"), ("gcc", "-masm=intel"),
                                            (tools.CLANG, "-fpatchable-function-entry=4")])
def test_a_target_whose_flag_rules_out_ours_is_left_out_and_named(compiler, flag, tmp_path):
    project = Project(tmp_path).write(f"""
        add_executable(work work.c)
        add_executable(odd work.c)
        target_compile_options(odd PRIVATE {flag} -Werror -O1 -fno-inline)
        target_link_options(odd PRIVATE {flag})
        add_test(NAME work COMMAND work 3)
        add_test(NAME odd COMMAND odd 5)""")
    project.configure(compiler=compiler)
    assert f"is not instrumented, because its flag {flag} rules that out" in project.build().stdout
    project.ctest()
    assert project.counts("work")["step"] == 3 and project.counts("odd") == {}
    if flag == "-pg":
        profile = tools.run("gprof", "-b", "-p", "odd", cwd=project.binary).stdout
        assert [line.split()[3] for line in profile.splitlines() if line.endswith(" step")] == ["5"]


def test_module_files(tmp_path):
    write(tmp_path, m_ccm="export module m; export int work(int x) { return x + 1; }",
          main_cpp="import m;\nint main() { return work(-1); }")
    driver = ["cc", tools.cxx(tools.CLANG), "-std=c++20"]
    for steps in (["--precompile m.ccm -o m.pcm", "-c m.pcm -o m.o"], ["-c m.ccm -fmodule-output=m.pcm -o m.o"]):
        for step in [*steps, "-fmodule-file=m=m.pcm main.cpp m.o -o main"]:
            tools.xraykit(*driver, "-Werror", *step.split(), cwd=tmp_path)
        recordings = tracing.record(tmp_path / f"out{len(steps)}", tmp_path / "main")
        assert tracing.counts(recordings)["work@m"] == 1


def test_a_link_of_libraries_alone_gets_the_runtime(compiler, tmp_path):
    write(tmp_path, main_c="int main(void) { return 0; }")
    tools.xraykit("cc", compiler, "-c", "main.c", cwd=tmp_path)
    tools.run("ar", "rcs", "libmain.a", "main.o", cwd=tmp_path)
    tools.xraykit("cc", compiler, "-L.", "-lmain", "-o", "main", cwd=tmp_path)
    assert tracing.counts(tracing.record(tmp_path / "out", tmp_path / "main")) == {"main": 1}


def test_the_runtime_keeps_a_programs_control_flow_protection():
    archive = tools.PREFIX / "lib/xraykit/libxraykit_runtime.a"
    members = tools.run("ar", "t", archive).stdout.split()
    assert tools.run("readelf", "-n", archive).stdout.count("IBT, SHSTK") == len(members)


TWINS = """
int left(int x) { return x + 1; }
int right(int x) { return x + 1; }
int main(void) { return left(0) + right(0) + right(0) - 3; }
"""
FOLDING = "-ffunction-sections -fuse-ld=lld -Wl,--icf=all"


def test_cmake_keeps_identical_functions_apart(compiler, tmp_path):
    project = Project(tmp_path).write(f"""
        add_executable(twins twins.c)
        target_compile_options(twins PRIVATE -ffunction-sections)
        target_link_options(twins PRIVATE {FOLDING})
        add_test(NAME twins COMMAND twins)""", files={"twins.c": TWINS})
    project.run_all(compiler=compiler)
    assert project.counts("twins") == {"main": 1, "left": 1, "right": 2}


def test_meson_keeps_identical_functions_apart_and_counts_early_calls(tmp_path):
    project = meson.Project(tmp_path).small(
        f"test('twins', executable('twins', 'twins.c', c_args: '-ffunction-sections', link_args: {FOLDING.split()}))")
    project.write({"twins.c": TWINS + """
        void early(void) {}
        void before_constructors(void) { early(); }
        __attribute__((section(".preinit_array"), used)) static void (*const first)(void) = before_constructors;
        """})
    project.setup(SANITIZER="xray")
    project.test()
    counts = meson.reports.counts(project.report, "twins")
    assert (counts["left"], counts["right"]) == (1, 2)
    assert "xraykit_link_executable" in tools.run("nm", project.build / "twins").stdout


BARE = 'void _start(void) { __asm__ volatile("syscall" : : "a"(60), "D"(0)); }\n'


def test_nostdlib_from_an_interface_library_or_in_meson(compiler, tmp_path):
    project = Project(tmp_path).write("""
        add_library(freestanding INTERFACE)
        target_link_options(freestanding INTERFACE -nostdlib -static)
        add_executable(bare bare.c)
        target_link_libraries(bare freestanding)
        add_test(NAME bare COMMAND bare)""", files={"bare.c": BARE})
    assert "100% tests passed" in project.run_all(compiler=compiler).output
    project = meson.Project(tmp_path).small("""
        test('bare', executable('bare', 'bare.c', link_args: ['-nostdlib', '-static']))
        shared_library('bare', 'bare.c', link_args: '-nostdlib')""").write({"bare.c": BARE})
    project.setup(SANITIZER="xray", CC=compiler)
    project.compile()
    project.test()
    assert project.work() == {"works": 3, "bare": 0}


@pytest.mark.parametrize("line", ['set(CMAKE_C_COMPILER_LAUNCHER "CCACHE_DIR=${CMAKE_BINARY_DIR}/cache;ccache")',
                                  'set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE '
                                  '"CCACHE_DIR=${CMAKE_BINARY_DIR}/cache ccache")'], ids=["launcher", "rule"])
def test_the_projects_compiler_cache_still_hits(compiler, line, tmp_path):
    project = Project(tmp_path).write(f"{line}\nadd_executable(work work.c)\nadd_test(NAME work COMMAND work 3)")
    project.configure(compiler=compiler)
    project.build()
    project.build("--clean-first")
    assert "direct_cache_hit\t1" in tools.run("ccache", "-d", project.binary / "cache", "--print-stats").stdout
    project.ctest()
    assert project.counts("work")["step"] == 3
