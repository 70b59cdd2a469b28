"""The subproject taken from a source checkout, which builds the analyzer as the project is set up."""

import os
import shutil

import pytest

from support import meson, tools

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(tools.ROOT, folder, symlinks=True, dirs_exist_ok=True,
                    ignore=lambda directory, names: [name for name in names if directory == str(tools.ROOT)
                                                     and name.startswith((".", "build"))])
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "all"]):
        tools.run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *step, cwd=folder)
    return folder


@pytest.mark.parametrize("part", [".", "meson"])
def test_off_or_with_other_sanitizers_nothing_is_built(tmp_path, repository, part):
    project = meson.Project(tmp_path, subproject=repository / part).small()
    project.setup(SANITIZER="undefined")
    project.test()
    assert "-fsanitize=undefined" in project.commands()
    assert list(project.build.rglob("CMakeCache.txt")) == []


def test_the_wrap_builds_an_optimised_analyzer_and_follows_edits(tmp_path, repository):
    project = meson.Project(tmp_path, meson.NEWEST, subproject=None).small()
    wrap = (repository / "meson/xraykit.wrap").read_text()
    wrap = wrap.replace("/path/or/url/of/xraykit.git", repository.as_uri())
    project.write({"subprojects/xraykit.wrap": wrap})
    project.setup("--buildtype=debug", SANITIZER="xray", CC=tools.CLANG, CXXFLAGS="-O0 -fsanitize=address",
                  DESTDIR=tmp_path / "elsewhere", CMAKE_CXX_COMPILER_LAUNCHER="ccache",
                  CCACHE_BASEDIR=tmp_path, CCACHE_NOHASHDIR=1)
    project.test()
    assert project.work() == {"works": 3}
    built = project.build / "subprojects/xraykit/tools"
    commands = tools.run("ninja", "-C", built, "-t", "commands", "xraykit").stdout
    assert "-O0" not in commands and "-fsanitize=address" not in commands and "-DNDEBUG" in commands

    source = project.source / "subprojects/xraykit/analyzer/cli/help.cpp"
    source.write_text(source.read_text().replace('"xraykit " XRAYKIT_VERSION', '"edited " XRAYKIT_VERSION'))
    os.utime(source)
    project.test("works")
    assert tools.run(built / "bin/xraykit", "--version").stdout.startswith("edited ")
