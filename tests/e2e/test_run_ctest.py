"""`xraykit run` around ctest, on a project built with the switch and on one built with `xraykit cc`."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from support import cmake, meson, processes, reports, tools

LISTS = """
cmake_minimum_required(VERSION 3.20)
project(suite C)
enable_testing()
foreach(name left right)
  add_library(${name} SHARED library.c)
  target_compile_definitions(${name} PRIVATE NAME=${name})
endforeach()
add_executable(subject subject.c)
target_link_libraries(subject left right)
add_test(NAME "passes a/b" COMMAND subject pass 1)
add_test(NAME fails COMMAND subject fail 2)
add_test(NAME skips COMMAND subject skip 3)
set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)
add_subdirectory(below)
"""
BELOW = "add_test(NAME hangs COMMAND subject hang 4)\nadd_test(NAME last COMMAND subject pass 5)\n"
PRESETS = {"version": 2,
           "configurePresets": [{"name": "mine", "generator": "Ninja", "binaryDir": "../my build"}],
           "testPresets": [{"name": "mine", "configurePreset": "mine"}]}


@pytest.fixture(scope="module", params=["switch", "cc"])
def build(request, tmp_path_factory):
    source = tmp_path_factory.mktemp("ctest") / "source"
    shutil.copytree(tools.ROOT / "tests/projects/meson", source)
    (source / "below").mkdir()
    (source / "CMakeLists.txt").write_text(LISTS)
    (source / "below/CMakeLists.txt").write_text(BELOW)
    (source / "CMakePresets.json").write_text(json.dumps(PRESETS))
    switch = [f"-DCMAKE_PROJECT_INCLUDE={cmake.MODULE}", "-DSANITIZER=xray"]
    build = source.with_name("my build")
    tools.run("cmake", "-S", source, "-B", build, "-GNinja", *(switch if request.param == "switch" else []),
              env={} if request.param == "switch" else meson.wrapped_compilers("gcc"))
    tools.run("cmake", "--build", build)
    return build


@pytest.fixture(params=cmake.VERSIONS)
def ctest(request):
    version = request.param
    return "ctest" if version == "system" else tools.ROOT / f"build/tools/cmake-{version}/bin/ctest"


def outcomes(report):
    return {name: (test["status"], reports.counts(report, name)["work"])
            for name, test in reports.tests(report).items()}


def leftovers(build):
    return [*build.rglob("*.xraykit"), *build.glob("xraykit-run-*")]


def test_one_report_with_names_and_verdicts(build, ctest, tmp_path):
    result = tools.xraykit("run", ctest, "--test-dir", build, "--timeout", "2", "-j2", cwd=tmp_path, status=8)
    report = build / "xray-report"
    assert outcomes(report) == {"passes a/b": ("passed", 1), "fails": ("failed", 2), "skips": ("skipped", 3),
                                "hangs": ("failed", 4), "last": ("passed", 5)}
    assert reports.tests(report)["hangs"]["timed_out"]
    rows = reports.load(report / "summary.json")["functions"]
    assert {row["file"] for row in rows} == {"subject.c", "library.c"}
    assert (result.stdout + result.stderr).count(str(report)) == 1
    assert leftovers(build) == list(tmp_path.iterdir()) == []

    # The list of failures is still there, and is not this run's.
    tools.xraykit("run", "-o", tmp_path / "out", "--", ctest, "-R", "last", cwd=build / "below")
    assert outcomes(tmp_path / "out") == {"last": ("passed", 5)} and len(outcomes(report)) == 5


def test_presets_and_listing(build, ctest):
    tools.xraykit("run", ctest, "--preset", "mine", "-R", "passes", cwd=build.with_name("source"))
    listing = tools.xraykit("run", ctest, "--show-only=json-v1", cwd=build)
    assert len(json.loads(listing.stdout)["tests"]) == 5 and listing.stderr == ""
    assert outcomes(build / "xray-report") == {"passes a/b": ("passed", 1)}
    plain = tools.run(ctest, "-R", "passes", cwd=build)
    assert "warning" not in plain.stderr.lower() and leftovers(build) == []
    assert "no work to do" in tools.run("cmake", "--build", build).stdout


def test_ctrl_c_reports_the_tests_so_far(build, ctest, tmp_path):
    with subprocess.Popen([tools.XRAYKIT, "run", ctest, "-R", "passes|hangs|last", "-j1"], cwd=build,
                          env=tools.environment(HANG_MARKER=tmp_path / "marker"), start_new_session=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            hung = processes.hanging(tmp_path / "marker")
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert "wait_forever" in process.communicate(timeout=60)[1]
    assert outcomes(build / "xray-report") == {"passes a/b": ("unknown", 1), "hangs": ("unknown", 4)}
    assert not processes.is_running(hung) and leftovers(build) == []


def test_ctest_inside_a_script(build, tmp_path):
    script = 'cd "$0"; ctest -N; ctest -R passes; ctest -R last'
    result = tools.xraykit("run", "sh", "-c", script, build, cwd=tmp_path)
    by_name = {"passes a/b": ("passed", 1), "last": ("passed", 5)}
    has_switch = (build / "CTestCustom.cmake").exists()
    assert outcomes(tmp_path / "xray-report") == (by_name if has_switch else {"subject": ("passed", 6)})
    assert result.stderr.count("xray-report") == 1 and leftovers(build) == []


@pytest.mark.parametrize("ctest", ["system"], indirect=True)
def test_build_dir_and_the_tests_own_arguments(build, ctest, tmp_path):
    tools.xraykit("run", ctest, "--build-dir", build, "-R", "last", "--", "--test-dir", tmp_path, cwd=tmp_path)
    assert outcomes(build / "xray-report") == {"last": ("passed", 5)} and list(tmp_path.iterdir()) == []
