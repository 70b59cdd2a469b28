"""The main job, outside the checkout: from the .tar.gz, the .deb and a git URL."""

import re
import shutil

import pytest

from support import meson, tools
from support.cmake import ONE_TEST, VERSIONS, Project, flat

OPTED_IN = "find_package(XRayKit REQUIRED)\n" + ONE_TEST


def package(generator, pattern, folder):
    tools.run("cpack", "-G", generator, "-B", folder, "--config", tools.PREFIX.parent / "CPackConfig.cmake")
    return next(folder.glob(pattern))


def check_main_job(prefix, folder):
    for version in VERSIONS:
        project = Project(folder / version, version).write(OPTED_IN)
        project.run_all(f"-DCMAKE_PREFIX_PATH={prefix}", module=None)
        assert project.counts("work")["step"] == 3
    for name, program in meson.VERSIONS.items():
        project = meson.Project(folder / f"meson-{name}", program, prefix / "share/xraykit/meson").small()
        project.setup(SANITIZER="xray")
        project.test()
        assert project.work() == {"works": 3}


def test_the_archive_can_be_moved_and_brings_its_libraries(tmp_path):
    prefix = tmp_path / "any where"
    prefix.mkdir()
    tools.run("tar", "-xf", package("TGZ", "*.tar.gz", tmp_path), "--strip-components=1", "-C", prefix)
    libraries = tools.run("ldd", prefix / "bin/xraykit").stdout
    found = dict(re.findall(r"(lib[\w+-]+?)[-.\d]*\.so\S* => (.*) \(", libraries))
    from_system = {name for name, path in found.items() if not path.startswith(str(prefix))}
    assert from_system - {"libdl"} == {"libc", "libm", "libstdc++", "libgcc_s"}
    licences = " ".join(path.name for path in (prefix / "share/doc/xraykit/third-party").iterdir())
    assert "libisal" in licences and "LGPL-3" in licences
    check_main_job(prefix, tmp_path)


@pytest.mark.parametrize("program", ["bin/xraykit", "lib/xraykit/xraykit-wrap"])
def test_it_needs_no_cxx_library_as_new_as_its_compilers(program):
    assert "GLIBCXX" not in tools.run("readelf", "--version-info", tools.PREFIX / program).stdout


@pytest.mark.slow
def test_the_deb_depends_on_the_systems_libraries(tmp_path):
    deb = package("DEB", "*.deb", tmp_path)
    assert "libisal2" in tools.run("dpkg-deb", "--field", deb, "Depends").stdout
    tools.run("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert not list((tmp_path / "root").rglob("*.so*"))
    check_main_job(tmp_path / "root/usr", tmp_path)


def test_the_sample_suite_shows_its_slow_test_and_its_crash(tmp_path):
    project = Project(tmp_path, source=tools.ROOT / "samples/cmake")
    project.configure(f"-DCMAKE_PREFIX_PATH={tools.PREFIX}", compiler=tools.CLANG, module=None)
    project.build()
    output = project.ctest(status=8).output
    assert "distance_of_suffixes" in output and "next_word" in output
    assert [name for name, status in project.statuses().items() if status != "passed"] == [
        "Search.SurvivesATrailingOperator"]


def test_a_missing_library_stops_a_vendored_build_with_the_apt_command(tmp_path):
    project = Project(tmp_path).write(f"add_subdirectory({tools.ROOT} xraykit)\n" + ONE_TEST)
    error = flat(project.configure(module=None, env={"PKG_CONFIG_LIBDIR": tmp_path}, status=1).stderr)
    assert re.search(r"sudo apt-get install .*libisal-dev", error)


def test_other_sanitizers_build_no_vendored_analyzer(compiler, tmp_path):
    project = Project(tmp_path).write(f"add_subdirectory({tools.ROOT} xraykit)\n" + ONE_TEST
                                      + "add_library(shared SHARED work.c)\n"
                                      + "target_link_options(shared PRIVATE -Wl,--no-undefined)\n")
    project.run_all(switch="address,undefined", compiler=compiler, module=None)
    assert {"-fsanitize=address", "-fsanitize=undefined"} <= set(project.compile_commands()["work.c"].split())
    assert not (project.binary / "CMakeFiles/XRayKit/tools").exists()


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree as it stands."""
    folder = tmp_path_factory.mktemp("repository")
    for part in ["analyzer", "cmake", "formats", "meson", "packaging", "runtime", "scripts"]:
        shutil.copytree(tools.ROOT / part, folder / part)
    for name in ["CMakeLists.txt", "LICENSE"]:
        shutil.copy(tools.ROOT / name, folder)
    for command in ["init", "add .", "-c user.name=test -c user.email=test@invalid commit -m test"]:
        tools.run("git", *command.split(), cwd=folder)
    return folder


@pytest.mark.slow
def test_an_older_cmake_can_hold_a_copy_but_not_build_it(tmp_path):
    project = Project(tmp_path, "3.20").write(f"add_subdirectory({tools.ROOT} xraykit)\n" + ONE_TEST)
    project.run_all(switch=None, module=None)
    assert "CMake 4.4 or higher is required" in flat(project.reconfigure("-DSANITIZER=xray", status=1).stderr)


@pytest.mark.slow
def test_fetch_content_builds_a_clean_analyzer(tmp_path, repository):
    """Takes minutes, unless it finds its objects in ccache."""
    project = Project(tmp_path, source=tools.ROOT / "samples/cmake-fetchcontent")
    env = {"CXXFLAGS": "-O0 -Werror -fsanitize=address", "DESTDIR": tmp_path / "staged", "SANITIZER": "xray",
           "CCACHE_BASEDIR": tmp_path, "CCACHE_NOHASHDIR": 1}
    project.configure(f"-DXRAYKIT_URL=file://{repository}", "-DCMAKE_BUILD_TYPE=Debug",
                      "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", module=None, env=env, timeout=3000)
    project.build("--target", "primes_test", env=env)
    project.ctest()
    assert {name: project.counts(name)["is_prime"] for name in project.tests()} == {"primes": 100000}

    inner = project.binary / "CMakeFiles/XRayKit/tools"
    commands = (inner / "compile_commands.json").read_text()
    assert "-O2 -DNDEBUG" in commands and not re.search("-O0|-fsanitize=address|-mfentry", commands)
    project.tool("cmake", "--install", project.binary, env=env)
    assert [path.name for path in (tmp_path / "staged").rglob("*") if path.is_file()] == ["primes_test"]

    linked = (project.binary / "primes_test").stat().st_mtime_ns
    (project.binary / "_deps/xraykit-src/analyzer/cli/main.cpp").write_text("edited")
    assert project.build(status=None).returncode != 0
    assert (project.binary / "primes_test").stat().st_mtime_ns == linked
