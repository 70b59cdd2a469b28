"""xraykit builds with clang and the newest libraries, traces with the oldest GCC, and runs on glibc 2.28."""

import os
import shutil
from pathlib import Path

import pytest

from support import tools, tracing
from support.cmake import flat

pytestmark = pytest.mark.slow
TOOLS = tools.ROOT / "build/tools"
CONDA_GCC = "x86_64-conda-linux-gnu-gcc"
CASES = [tracing.HardCase(tracing.HARD_CASES / name)
         for name in ("exception.cpp", "fork.c", "hot_threads.cpp", "registers.c", "shared_dlopen.c")]


def in_conda(environment):
    return ["micromamba", "run", "--prefix", TOOLS / environment]


def install(folder, *options, under=()):
    tools.run(*under, "cmake", "-S", tools.ROOT, "-B", folder / "build", "-G", "Ninja", *options)
    tools.run(*under, "cmake", "--build", folder / "build", "--parallel", os.cpu_count(), timeout=3000)
    tools.run(*under, "cmake", "--install", folder / "build", "--prefix", folder / "prefix")
    return folder / "prefix/bin/xraykit"


def check_hard_cases(xraykit, compiler, folder, monkeypatch):
    monkeypatch.setattr(tools, "XRAYKIT", xraykit)
    folder.mkdir()
    for case in CASES:
        report = folder / f"{case.source.stem}-report"
        tools.xraykit("run", "-o", report, "--", *case.build(compiler, folder, "-Wl,--no-as-needed", "-ldl"),
                      status=case.status)
        case.check(report)


def test_the_oldest_gcc_is_traced(tmp_path, monkeypatch):
    check_hard_cases(tools.XRAYKIT, str(TOOLS / "gcc-11/bin" / CONDA_GCC), tmp_path / "cases", monkeypatch)


def test_an_older_compiler_is_refused_with_the_way_out(tmp_path):
    error = flat(tools.run("cmake", "-S", tools.ROOT, "-B", tmp_path, env={"CXX": "g++-12"}, status=1).stderr)
    assert "takes GCC 16" in error and "g++-12" in error and "environment.yml" in error


def test_clang_builds_it(tmp_path, monkeypatch):
    # conda-forge's clang would take its own C library's headers, and Debian's libraries need Debian's.
    library = Path(tools.run("gcc", "-print-libgcc-file-name").stdout.strip()).parent.resolve()
    clang = str(TOOLS / "newest-clang/bin/clang")
    xraykit = install(tmp_path, "-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_CXX_COMPILER={tools.cxx(clang)}",
                      f"-DCMAKE_CXX_FLAGS=--sysroot=/ --gcc-install-dir={library}", "-DXRAYKIT_WERROR=ON")
    check_hard_cases(xraykit, clang, tmp_path / "cases", monkeypatch)


def test_the_conda_environments_archive_runs_on_glibc_2_28(tmp_path, monkeypatch):
    install(tmp_path, "-DXRAYKIT_WERROR=ON", under=in_conda("newest"))
    tools.run(*in_conda("newest"), "cpack", "-B", tmp_path, "--config", tmp_path / "build/CPackConfig.cmake")
    root = tmp_path / "root"
    shutil.copytree(TOOLS / "newest/x86_64-conda-linux-gnu/sysroot/lib64", root / "lib64", symlinks=True,
                    ignore=shutil.ignore_patterns("*.a", "gconv", "locale"))
    for name in ("xraykit", "proc", "dev", "tmp"):
        (root / name).mkdir()
    tools.run("tar", "-xf", next(tmp_path.glob("*.tar.gz")), "--strip-components=1", "-C", root / "xraykit")
    for name, compiler in {"debian": "gcc", "cases": str(TOOLS / "newest/bin" / CONDA_GCC)}.items():
        check_hard_cases(root / "xraykit/bin/xraykit", compiler, root / name, monkeypatch)

    enter = ["unshare", "-rm", "sh", "-c",
             'mount --rbind /proc proc && mount --rbind /dev dev && exec /usr/sbin/chroot . "$@"', "sh"]
    assert "version 2.28" in tools.run(*enter, "/lib64/libc.so.6", cwd=root).stdout
    for case in CASES:
        name = case.source.stem
        library = [f"/cases/lib{name}.so"] if case.field("lib") else []
        tools.run(*enter, "/xraykit/bin/xraykit", "run", "-o", f"/{name}", "--", f"/cases/{name}", *library,
                  cwd=root, status=case.status, env={"LD_LIBRARY_PATH": "/xraykit/lib/xraykit", "TMPDIR": "/tmp"})
        case.check(root / name)


def test_the_conda_recipe(tmp_path, monkeypatch):
    tools.run(TOOLS / "rattler-build/bin/rattler-build", "build", "--recipe", tools.ROOT / "packaging/recipe.yaml",
              "--output-dir", tmp_path / "channel", timeout=3000)
    tools.run("micromamba", "create", "--yes", "--prefix", tmp_path / "environment", "--channel", tmp_path / "channel",
              "--channel", "conda-forge", "xraykit")
    check_hard_cases(tmp_path / "environment/bin/xraykit", "gcc", tmp_path / "cases", monkeypatch)
