"""Configuring a Meson project that uses the subproject."""

import json
import shutil

import pytest

from support import meson, reports, tools


@pytest.fixture(params=meson.VERSIONS)
def version(request):
    return meson.VERSIONS[request.param]


@pytest.fixture
def project(tmp_path, version):
    return meson.Project(tmp_path, version).small()


def is_instrumented(project):
    return "libxraykit_runtime.a" in project.commands()


def introspect(project, part):
    return json.loads((project.build / f"meson-info/intro-{part}.json").read_text())


def test_off_changes_nothing(project):
    def facts():
        return project.commands(), introspect(project, "tests"), introspect(project, "installed")

    project.small(opening="project('small', 'c')").setup()
    without = facts()
    project.small().setup()
    assert facts() == without
    assert list((meson.SUBPROJECT / "scripts").glob("__pycache__")) == []


def test_the_build_directory_remembers_the_switch_until_it_is_turned_off(project):
    project.setup(SANITIZER="xray")
    project.touch()
    assert "Regenerating" in project.test(env={"SANITIZER": "off"}).stdout
    assert project.work() == {"works": 3}
    project.setup()
    assert is_instrumented(project)

    project.setup(SANITIZER="off")
    shutil.rmtree(project.report)
    project.test()
    assert not is_instrumented(project) and not project.report.exists()
    assert [test["name"] for test in introspect(project, "tests")] == ["works"]

    tools.run(project.meson, "configure", project.build, "-Dxraykit:sanitizer=XRay")
    project.test_under_run()
    assert project.work() == {"works": 3}


def test_a_mistyped_switch_stops_the_setup_and_is_not_remembered(project):
    project.setup("-Dxraykit:instruction_threshold=many", SANITIZER="off")
    assert "Did you mean 'xray'?" in project.setup(SANITIZER="xary", status=1).stdout
    assert "not 'many'" in project.setup(SANITIZER="xray", status=1).stdout
    project.setup()
    assert not is_instrumented(project)


def test_the_sample_runs_with_a_copy_of_the_installed_folder(tmp_path, version, compiler):
    project = meson.Project(tmp_path, version, subproject=None).copy("samples/meson")
    shutil.copytree(meson.SUBPROJECT, project.source / "subprojects/xraykit")
    project.setup("--fatal-meson-warnings", SANITIZER="xray", CXX=tools.cxx(compiler))
    assert "occurrences" in project.test().stdout
    counts = reports.counts(project.report, "most_common")
    assert [count for name, count in counts.items() if "::occurrences(" in name] == [1000]


def test_a_copy_with_no_installation_is_harmless_off_and_says_what_it_needs_on(tmp_path):
    project = meson.Project(tmp_path, subproject=None).small()
    project.write({"worker.c": "#include <xraykit/xraykit.h>" + meson.WORKER})
    shutil.copytree(meson.SUBPROJECT, project.source / "subprojects/xraykit")
    (project.source / "subprojects/xraykit/prefix.txt").unlink()
    project.setup(PATH="/usr/bin:/bin")
    project.test()
    assert "-Dxraykit:root=" in project.setup("-Dxraykit:root=/", SANITIZER="xray", status=1).stdout
    project.setup("-Dxraykit:root=", SANITIZER="xray", PATH=f"{tools.XRAYKIT.parent}:/usr/bin:/bin")
    project.test()
    assert project.work() == {"works": 3}


@pytest.mark.parametrize("options, env", [([], {"CFLAGS": "-DMINE"}), (["-Dc_args=-DMINE"], {})])
def test_the_projects_flags_and_options_live_beside_ours(project, options, env):
    project.small(opening=f"project('small', 'c')\n{meson.OPT_IN}\nassert(get_option('SANITIZER') == 'own')")
    project.write({"meson_options.txt": "option('SANITIZER', type: 'string')"})
    project.setup(*options, "-DSANITIZER=own", "-Db_lto=true", SANITIZER="xray", **env)
    project.test()
    assert "-DMINE" in project.commands() and project.work() == {"works": 3}


def test_an_old_meson_version_gets_no_new_warning(project):
    project.small(opening="""project('small', 'c', meson_version: '>=0.50')
xraykit = subproject('xraykit')
add_project_arguments(xraykit.get_variable('compile_args'), language: 'c')
add_project_link_arguments(xraykit.get_variable('link_args'), language: 'c')""")
    assert "WARNING" not in project.setup("--fatal-meson-warnings", SANITIZER="xray").stdout
    project.test()
    assert project.work() == {"works": 3}


def test_compilers_that_take_different_flags_are_refused(project):
    project.small(opening="project('small', 'c', 'cpp')\n" + meson.OPT_IN.replace("'c'", "['c', 'cpp']"))
    assert "Set CC and CXX" in project.setup(SANITIZER="xray", CC=tools.CLANG, status=1).stdout


def test_a_line_that_misses_a_late_cpp_gets_advice(project):
    project.small("add_languages('cpp', native: false)")
    assert "language: ['c', 'cpp']" in project.setup(SANITIZER="xray").stdout


def test_an_installed_cmake_package_does_not_stand_in_for_the_subproject(project):
    project.setup(f"--cmake-prefix-path={tools.PREFIX}", search_system=True, SANITIZER="xray")
    assert is_instrumented(project)


@pytest.mark.parametrize("file", ["meson.build", "meson/meson.build"])
def test_the_subproject_has_the_analyzers_version(file):
    version = tools.xraykit("--version").stdout.split()[1]
    assert f"version: '{version}'" in (tools.ROOT / file).read_text()


def test_a_project_that_builds_a_library_which_the_analyzer_uses(project):
    project.small("""
shared_library('z', 'z.c', soversion: 1)
test('own zlib', worker, env: {'LD_LIBRARY_PATH': meson.current_build_dir()})""")
    project.write({"z.c": "#include <stdlib.h>\n__attribute__((constructor)) void load(void) { abort(); }\n"})
    project.setup(SANITIZER="xray")
    project.compile()
    tools.xraykit("--version", env={"LD_LIBRARY_PATH": project.build}, status=134)
    project.test()
    assert project.work() == {"works": 3, "own zlib": 3}


FAULTS = """
#include <stdlib.h>
int fault(int offset) {
  char* block = malloc(8);
  if (offset < 0) return offset - 2147483647;
  block[offset] = 1;
  free(block);
  return 0;
}
"""
SLOW = pytest.mark.slow


@pytest.mark.parametrize("switch, offset, complaint", [
    ("XRay,Address", 8, "heap-buffer-overflow"), ("undefined", -5, "runtime error"),
    pytest.param("address", 8, "heap-buffer-overflow", marks=SLOW),
    pytest.param("undefined,xray", -5, "runtime error", marks=SLOW),
    pytest.param("xray,LEAK", -1, "LeakSanitizer", marks=SLOW),
    pytest.param("xray,thread", 0, "", marks=SLOW),
])
@pytest.mark.parametrize("cc", ["gcc", tools.CLANG])
def test_sanitizers_work_alone_and_beside_xray(tmp_path, cc, switch, offset, complaint):
    project = meson.Project(tmp_path).small(
        "executable('faulty', 'faulty.c', link_with: shared_library('fault', 'fault.c'))").write({
            "fault.c": FAULTS,
            "faulty.c": f"int fault(int);\nint main(void) {{ return fault({offset}); }}\n"})
    project.setup("--fatal-meson-warnings", SANITIZER=switch, CC=cc)
    project.compile()
    project.test()
    complaints = tools.run(project.build / "faulty", status=None).stderr
    assert complaint in complaints if complaint else complaints == ""
    assert project.work() == {"works": 3} if "xray" in switch.lower() else not project.report.exists()


def test_a_target_can_be_left_out(tmp_path, compiler):
    project = meson.Project(tmp_path).small("""
vendored = static_library('vendored', 'vendored.c', dependencies: dependency('xraykit-exclude'))
test('mixed', executable('mixed', 'mixed.c', link_with: vendored))""").write({
        "vendored.c": "int vendored(int (*call)(void)) { return call(); }\n",
        "mixed.c": "int vendored(int (*)(void));\nstatic int mine(void) { return 0; }\n"
                   "int main(void) { return vendored(mine); }\n"})
    project.setup(SANITIZER="xray", CC=compiler)
    project.test()
    assert reports.counts(project.report, "mixed") == {"main": 1, "mine": 1}


def test_a_threshold_and_an_attribute_list_choose_functions(project):
    project.write({"attributes.txt": "[never]\nfun:main\n"})
    project.setup("-Dxraykit:attr_list=attributes.txt", SANITIZER="xray", CC=tools.CLANG)
    project.test()
    assert reports.counts(project.report) == {"work": 3}
    project.setup("-Dxraykit:attr_list=", XRAYKIT_INSTRUCTION_THRESHOLD=200)
    project.test()
    assert reports.counts(project.report) == {"main": 1}  # It has a loop.


CROSS_FILE = """
[binaries]
c = 'aarch64-linux-gnu-gcc'
ar = 'aarch64-linux-gnu-ar'
exe_wrapper = ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
"""


def test_an_unsupported_platform_is_harmless_off_and_an_error_on(project):
    project.setup(CC="gcc -U__linux__")
    project.test()
    assert "64-bit Linux on x86-64 or AArch64" in project.setup(SANITIZER="xray", status=1).stdout


@pytest.mark.slow
def test_a_cross_file_for_aarch64(project):
    project.write({"cross.ini": CROSS_FILE})
    project.setup("--cross-file", project.source / "cross.ini", SANITIZER="xray")
    project.test()
    assert project.work() == {"works": 3}
    project.test_under_run()
    assert project.work() == {"works": 3} and reports.tests(project.report)["works"]["status"] == "passed"


@pytest.mark.parametrize("cc", ["gcc", tools.CLANG])
def test_the_default_target_ends_by_writing_the_build_trace(project, cc):
    project.setup(XRAYKIT_BUILD_TRACE_FILE="the $build.json", XRAYKIT_TIME_TRACE_GRANULARITY="1us", CC=cc)
    project.touch()
    project.compile()
    events = reports.load(project.build / "the $build.json")["traceEvents"]
    assert any("worker.c" in str(event) for event in events)
    assert any(event["name"] == "Frontend" for event in events) == ("clang" in cc)
    assert "no work to do" in project.compile().stdout
    assert not is_instrumented(project)


def test_a_baseline_is_copied_at_setup_and_fails_the_run_only_if_asked(project):
    project.setup(SANITIZER="xray")
    project.test_under_run()
    project.setup(XRAYKIT_BASELINE="xray-report", cwd=project.build)
    project.write({"worker.c": meson.WORKER.replace(": 3", ": 3000")})
    project.touch()
    assert "3,000" in project.test().stdout.partition("baseline")[2]
    project.setup("-Dxraykit:fail_on=calls=5%")
    project.test(status=1)
    project.test_under_run("works", status=1)
    project.test_under_run(ours=["--baseline", project.report, "-o", project.build / "other"])
    project.test_under_run("works", ours=["--ignore-function=work"])
    project.setup("-Dxraykit:ignore_function=wor?")
    project.test_under_run("works")
    assert "FAILED" not in project.test("works").stdout
    project.setup("-Dxraykit:ignore_function=", XRAYKIT_BASELINE=project.report)
    project.test()


OWN_SETUPS = """
add_test_setup('mine', env: ['MINE=1'], is_default: {})
add_test_setup('wrapped', exe_wrapper: ['env', 'WRAPPED=1'])
test('sees its setup', find_program('sh'), args: ['-c', '[ "$MINE$WRAPPED" = 1 ] || exit 77'])
"""


@pytest.mark.parametrize("is_default", ["true", "false"])
def test_the_projects_own_setups_work_or_say_what_to_run(project, is_default):
    project.small(OWN_SETUPS.format(is_default)).setup(SANITIZER="xray")
    mine = [] if is_default == "true" else ["--setup", "mine"]
    assert "xraykit run -- meson test" in project.test(*mine).stdout

    project.test_under_run(*mine)
    assert project.work() == {"works": 3, "sees its setup": 0}
    assert reports.tests(project.report)["sees its setup"]["status"] == "passed"

    assert "exe_wrapper" in project.test_under_run("--setup=wrapped").stderr
    assert project.work() == {"worker": 3}
    assert [result for _, result, _ in project.results("testlog-wrapped")] == ["OK", "OK"]
