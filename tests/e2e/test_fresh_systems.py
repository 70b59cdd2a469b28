"""The README's first command works on a Debian that has only GCC and CMake, so the package list is whole."""

import os
import shutil

import pytest

from support import reports, tools

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.getuid() != 0, reason="debootstrap takes root")]
TOOLS = tools.ROOT / "build/tools"


def add_toolchain(root):
    """From conda-forge, but with the system's headers and libraries. TOOLS is to be mounted at its own path."""
    (root / TOOLS.relative_to("/")).mkdir(parents=True)
    programs = {name: f"gcc-16/bin/x86_64-conda-linux-gnu-{name} --sysroot=/" for name in ("cc", "c++")}
    for name, program in (programs | {name: f"cmake-4.4/bin/{name}" for name in ("cmake", "ctest")}).items():
        (root / "usr/local/bin" / name).write_text(f'#!/bin/sh\nexec {TOOLS}/{program} "$@"\n')
        (root / "usr/local/bin" / name).chmod(0o755)
    (root / "etc/ld.so.conf.d/00-gcc.conf").write_text(f"{TOOLS}/gcc-16/lib\n")


@pytest.mark.parametrize("release", ["bookworm", "trixie"])
def test_the_demo(release, tmp_path):
    root = tmp_path / "root"
    # The mounts go with the namespace, however the command ends.
    tools.run("unshare", "-m", "debootstrap", "--variant=minbase", release, root, timeout=3000)
    (root / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
    shutil.copy("/etc/hosts", root / "etc/hosts")
    shutil.copytree(tools.ROOT, root / "checkout", symlinks=True, ignore=shutil.ignore_patterns("build", ".git"))
    add_toolchain(root)
    demo = ('mount --rbind /proc proc && mount --rbind /dev dev && mount --bind "$0" "./$0" && '
            "exec chroot . /checkout/scripts/demo")
    output = tools.run("unshare", "-m", "sh", "-c", demo, TOOLS, cwd=root, timeout=3000).stdout
    assert "distance_of_suffixes" in output and "next_word" in output
    assert len(reports.tests(root / "checkout/build/demo/sample/xray-report")) == 6
    shutil.rmtree(root)
