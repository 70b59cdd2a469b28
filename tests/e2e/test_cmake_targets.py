"""What the switch does to a project's targets."""

import gzip
import json

import pytest

from support import tools
from support.cmake import ONE_TEST, VERSIONS, Project, flat

LIBRARIES = {
    "one.c": "int one(void) { return 1; }\n",
    "two.c": "int two(void) { return 2; }\n",
    "vendor/three.c": "int three(void) { return 3; }\n",
    "vendor/four.c": "int four(void) { return 4; }\n",
    "vendor/CMakeLists.txt": "add_library(four STATIC four.c)\n",
    "main.c": "int one(void), two(void), three(void), four(void);\n"
              "int main(void) { return one() + two() + three() + four() != 10; }\n",
}
LINKED = """
    add_library(one SHARED one.c)
    add_library(two SHARED two.c)
    add_library(ns::two ALIAS two)
    add_subdirectory(vendor)
    add_executable(main main.c vendor/three.c)
    target_link_libraries(main one two four)
    add_test(NAME main COMMAND main)
"""
EVERY_CALL = {"main": 1, "one": 1, "two": 1, "three": 1, "four": 1}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("version, compiler", [("system", compiler) for compiler in tools.COMPILERS] +
                         [(version, tools.CLANG) for version in VERSIONS[1:]])
def test_every_target_is_covered_and_exports_never_mention_us(tmp_path, version, compiler):
    project = Project(tmp_path, version).write("""
        add_compile_options(-Wall -Werror)
        set(CMAKE_DEPFILE_FLAGS_ASM "")
        add_link_options(-Werror LINKER:--no-undefined)
        add_library(one SHARED one.c)
        add_library(two SHARED two.c)
        target_link_libraries(one two)
        add_subdirectory(vendor)
        target_link_libraries(two PRIVATE m)
        install(TARGETS one two four EXPORT all)
        install(EXPORT all DESTINATION lib)
        export(EXPORT all FILE exported.cmake)
        function(late)
          add_executable(main main.c vendor/three.c empty.s)
          target_link_libraries(main one four)
          add_test(NAME main COMMAND main)
        endfunction()
        cmake_language(DEFER CALL late)
    """, LIBRARIES | {"empty.s": '.section .note.GNU-stack,"",@progbits\n'}, languages="C ASM")
    project.run_all(compiler=compiler, env={"ASM": compiler})
    assert project.counts("main") == EVERY_CALL
    exports = [project.binary / "exported.cmake", *project.binary.glob("CMakeFiles/Export/**/*.cmake")]
    assert len(exports) == 3
    assert not [path for path in exports if "xraykit" in path.read_text().replace(str(tmp_path), "").lower()]


def test_a_static_library_still_links_in_a_build_without_the_switch(project):
    project.write(LINKED, LIBRARIES).run_all()
    assert project.counts("main") == EVERY_CALL
    sources = [project.source / name for name in ("main.c", "one.c", "two.c", "vendor/three.c")]
    tools.run("gcc", *sources, project.binary / "vendor/libfour.a", "-o", project.binary / "outsider")
    tools.run(project.binary / "outsider")


def test_targets_and_directories_can_be_left_out(project, compiler):
    project.write("xraykit_exclude(ns::two)\n" + LINKED, LIBRARIES)
    project.run_all("-DXRAYKIT_EXCLUDE=vendor", "-DCMAKE_C_FLAGS=-Werror", compiler=compiler)
    assert project.counts("main") == {"main": 1, "one": 1}
    assert "cannot exclude 'vendr'" in flat(project.reconfigure("-DXRAYKIT_EXCLUDE=vendr").stderr)


def test_a_threshold_and_an_attribute_list_choose_functions(project):
    project.write(LINKED, LIBRARIES | {"list.txt": "[always]\nfun:two\n"})
    project.run_all("-DXRAYKIT_INSTRUCTION_THRESHOLD=500", "-DXRAYKIT_ATTR_LIST=list.txt",
                    compiler=tools.CLANG)
    assert project.counts("main") == {"two": 1}
    assert "does not exist" in flat(project.reconfigure("-DXRAYKIT_ATTR_LIST=absent", status=1).stderr)


def test_gcc_says_what_to_use_in_place_of_a_threshold(project):
    warning = project.write(ONE_TEST).configure("-DXRAYKIT_INSTRUCTION_THRESHOLD=500").stderr
    assert "XRAYKIT_OPTIONS=exclude=GLOB" in warning


def test_a_projects_own_xray_flag_links_our_runtime_alone(project):
    project.write(ONE_TEST).run_all("-DCMAKE_C_FLAGS=-fxray-instrument -Werror", compiler=tools.CLANG)
    assert project.counts("work")["step"] == 3


def test_a_target_without_libc_is_left_alone(project):
    project.write("add_executable(bare bare.c)\ntarget_link_options(bare PRIVATE -nostdlib -static)",
                  {"bare.c": "void _start(void) { for (;;); }\n"})
    assert "leaving bare alone" in project.configure().stdout
    project.build()


def test_lto_precompiled_headers_and_clang_tidy_still_work(project, compiler):
    project.write("""
        set(CMAKE_C_CLANG_TIDY clang-tidy-22 --checks=-*,misc-redundant-expression)
        add_executable(tidied work.c)
        add_test(NAME tidied COMMAND tidied 4)
        unset(CMAKE_C_CLANG_TIDY)
        add_executable(work work.c)
        add_test(NAME work COMMAND work 3)
        target_precompile_headers(work PRIVATE <stdio.h>)
        set_target_properties(work PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
        add_subdirectory(late)
    """, {"late/CMakeLists.txt": "enable_language(CXX)\nadd_executable(late late.cpp)\nadd_test(late late)\n",
          "late/late.cpp": "int main() {}\n"})
    project.run_all("-DCMAKE_C_FLAGS=-Werror", compiler=compiler)
    assert [project.counts(name).get("step") for name in ("work", "tidied")] == [3, 4]
    assert project.counts("late") == {"main": 1}


@pytest.mark.parametrize("version", VERSIONS)
def test_a_multi_configuration_build_reports(tmp_path, version):
    project = Project(tmp_path, version).write(ONE_TEST)
    project.configure(generator="Ninja Multi-Config")
    project.build("--config", "Debug")
    project.ctest("-C", "Debug")
    assert project.counts("work")["step"] == 3


FAULTS = r"""
    #include <limits.h>
    #include <pthread.h>
    #include <stdlib.h>
    int one(void);
    static volatile int shared = INT_MAX - 1;
    static void* race(void* unused) { shared = 0; return unused; }
    static void* leak(void* unused) { return malloc(77) ? unused : NULL; }
    static void* idle(void* unused) { one(); return unused; }
    static void in_two_threads(void* (*job)(void*)) {
      pthread_t threads[2];
      for (int i = 0; i < 2; ++i) pthread_create(&threads[i], NULL, job, NULL);
      for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
    }
    int main(int argc, char** argv) {
      char* volatile bytes = malloc(1);
      switch (argv[1][0]) {
        case 'a': bytes[argc] = 0; break;
        case 'u': shared += argc; break;
        case 't': in_two_threads(race); break;
        case 'l': for (int i = 0; i < 50; ++i) leak(NULL); break;
        default: in_two_threads(idle);
      }
      free(bytes);
    }
"""


@pytest.mark.parametrize("switch, fault", [
    ("XRay,Address", "AddressSanitizer: heap-buffer-overflow"),
    ("xray, undefined", "signed integer overflow"),
    ("xray;THREAD", "ThreadSanitizer: data race"),
    ("xray,leak", "LeakSanitizer: detected"),
    ("UNDEFINED", "signed integer overflow"),
])
@pytest.mark.parametrize("compiler", ["gcc", tools.CLANG])
def test_sanitizers_find_real_faults_and_no_others(project, compiler, switch, fault):
    name = switch.lower().replace("xray", "").strip(",; ")
    project.write(f"""
        add_library(one SHARED one.c)
        target_link_options(one PRIVATE LINKER:--no-undefined)
        add_executable(faults faults.c)
        target_link_libraries(faults one -pthread)
        add_test(NAME clean COMMAND faults clean)
        add_test(NAME faulty COMMAND faults {name})
        set_tests_properties(clean PROPERTIES FAIL_REGULAR_EXPRESSION .)
        set_tests_properties(faulty PROPERTIES PASS_REGULAR_EXPRESSION "{fault}")
    """, {"faults.c": FAULTS, "one.c": "int counter;\nint one(void) { return counter + 1; }\n"})
    project.run_all(compiler=compiler, switch=switch)
    if "xray" in switch.lower():
        assert project.counts("clean")["one"] == 2
    else:
        assert not project.report.exists()


def test_the_build_is_traced_without_the_switch(project):
    project.write(ONE_TEST + "add_executable(unbuilt EXCLUDE_FROM_ALL work.c)")
    project.configure(compiler=tools.CLANG, switch=None, generator="Unix Makefiles",
                      env={"XRAYKIT_BUILD_TRACE_FILE": "build.json",
                           "XRAYKIT_TIME_TRACE_GRANULARITY": ".05ms"})
    project.build()
    command = project.compile_commands()["work.c"]
    assert "-ftime-trace-granularity=50 " in command and "-fxray" not in command
    events = json.loads((project.binary / "build.json").read_text())["traceEvents"]
    assert "Frontend" in {event["name"] for event in events}
    assert not (project.binary / "unbuilt").exists()
    assert "not 'soon'" in flat(project.reconfigure("-DXRAYKIT_TIME_TRACE_GRANULARITY=soon", status=1).stderr)


def test_a_gcc_build_is_traced_from_ninjas_log_beside_the_switch(project):
    project.write(ONE_TEST).run_all("-DXRAYKIT_BUILD_TRACE_FILE=build.json.gz")
    assert "work.c" in gzip.decompress((project.binary / "build.json.gz").read_bytes()).decode()
    assert project.counts("work")["step"] == 3
