"""Turning the switch on and off, and living with a project's own SANITIZER."""

import shutil

import pytest

from support import tools
from support.cmake import MODULE, ONE_TEST, VERSIONS, Project, flat

FIND = f"-DCMAKE_PREFIX_PATH={tools.PREFIX}"
OWN_OPTION = """
    set(SANITIZER "" CACHE STRING "The project's own")
    if(SANITIZER)
      add_compile_options(-fsanitize=${SANITIZER})
      add_link_options(-fsanitize=${SANITIZER})
    endif()
"""


@pytest.fixture(params=VERSIONS)
def project(request, tmp_path):
    return Project(tmp_path, request.param)


def is_instrumented(project):
    return "-mfentry" in project.compile_commands()["work.c"]


@pytest.mark.parametrize(
    "line", ["find_package(XRayKit 0.1 REQUIRED)", f"add_subdirectory({tools.ROOT} xraykit)"],
    ids=["installed", "vendored"])
def test_off_changes_nothing(project, line):
    def outcome(first_line):
        shutil.rmtree(project.binary, ignore_errors=True)
        project.write(f"{first_line}\n{ONE_TEST}install(TARGETS work)")
        project.configure(FIND, switch=None, module=None)
        project.build()
        project.tool("cmake", "--install", project.binary, "--prefix", project.binary / "installed")
        return (tools.run("ninja", "-C", project.binary, "-t", "commands").stdout, project.ctest("-N").output,
                (project.binary / "install_manifest.txt").read_text(),
                list(project.binary.glob("CTestCustom*")))
    assert outcome(line) == outcome("")


def test_the_build_directory_remembers_until_told_otherwise(project):
    project.write("find_package(XRayKit REQUIRED)\nfind_package(xraykit REQUIRED)\n" + ONE_TEST)
    project.configure(FIND, module=MODULE)
    (project.source / "CMakeLists.txt").touch()
    project.build(env={"SANITIZER": "off"})
    project.reconfigure()
    project.ctest()
    assert project.counts("work")["step"] == 3

    project.reconfigure("-DSANITIZER=OFF", env={"SANITIZER": "xray"})
    project.build()
    assert not is_instrumented(project)
    assert "xray" not in project.ctest().output.replace(str(project.binary), "")
    assert not list(project.binary.glob("CTestCustom*"))

    for arguments, env, expected in [
        ([], {"SANITIZER": "XRay"}, True), ([], {}, True),
        (["-DSANITIZER="], {}, False),
        (["-DSANITIZER=xray"], {}, True), ([], {}, True),
        ([], {"SANITIZER": "off"}, False), ([], {}, False),
        (["-DXRAYKIT_SANITIZER=xray"], {}, True),
    ]:
        project.reconfigure(*arguments, env=env)
        assert is_instrumented(project) == expected, (arguments, env)


def test_a_mistyped_switch_stops_with_the_choices_and_is_not_remembered(project):
    error = flat(project.write(ONE_TEST).configure(switch="xary", status=1).stderr)
    assert "cannot be 'xary'. Did you mean 'xray'? Choose from xray, address, undefined, thread, leak" in error
    project.reconfigure()
    assert not is_instrumented(project)


def test_an_unsupported_target_is_an_error_only_when_on(project):
    arguments = ["-DCMAKE_C_FLAGS=--target=riscv64-linux-gnu",
                 "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]
    project.write(ONE_TEST).configure(*arguments, compiler=tools.CLANG, switch=None)
    assert "x86-64 or AArch64" in flat(project.reconfigure("-DSANITIZER=xray", status=1).stderr)


def test_sanitizers_that_exclude_each_other_stop_the_configure_step(project):
    error = flat(project.write(ONE_TEST).configure(switch="address,thread", status=1).stderr)
    assert "cannot build with SANITIZER=address,thread" in error


@pytest.mark.parametrize("body, arguments, switch", [
    (OWN_OPTION, [], "xray"),
    (OWN_OPTION, ["-DSANITIZER=xray"], None),
    ('if(DEFINED ENV{SANITIZER})\nmessage(FATAL_ERROR "unknown")\nendif()', [], "xray"),
    ('option(SANITIZER "" OFF)', [], "xray"),
], ids=["environment", "command line", "reads the environment", "boolean"])
def test_a_project_with_its_own_option_builds(project, body, arguments, switch):
    project.write(body + ONE_TEST).configure(*arguments, switch=switch)
    project.reconfigure()
    project.build()
    project.ctest()
    assert project.counts("work")["step"] == 3


def test_a_project_that_reads_its_option_before_loading_xraykit_builds(project):
    project.write(OWN_OPTION + ONE_TEST + """
        string(APPEND CMAKE_C_FLAGS " -fsanitize=${SANITIZER}")
        add_subdirectory(dependencies)
    """, {"dependencies/CMakeLists.txt": "find_package(XRayKit REQUIRED)"})
    project.configure(FIND, "-DSANITIZER=xray", switch=None, module=None)
    project.build()
    project.reconfigure()
    project.build()
    project.ctest()
    assert project.counts("work")["step"] == 3


def test_a_word_that_only_the_project_knows_is_left_to_it(project):
    project.write(OWN_OPTION + ONE_TEST).configure("-DSANITIZER=bounds", switch=None)
    assert "-fsanitize=bounds" in project.compile_commands()["work.c"]
    project.reconfigure(env={"SANITIZER": "xray"})
    assert "-fsanitize=bounds" in project.compile_commands()["work.c"] and is_instrumented(project)


def test_headers_are_found_with_the_switch_off(project):
    project.write("find_package(XRayKit REQUIRED)\nadd_executable(marked marked.c)",
                  {"marked.c": "#include <xraykit/xraykit.h>\nint main(void) { return 0; }\n"})
    project.configure(FIND, switch=None, module=None)
    project.build()
    assert "-mfentry" not in project.compile_commands()["marked.c"]
