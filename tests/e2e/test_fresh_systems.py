"""The README's first command works on a Debian that has nothing, so the package list is whole."""

import os
import shutil

import pytest

from support import reports, tools

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.getuid() != 0, reason="debootstrap takes root")]


@pytest.mark.parametrize("release", ["bookworm", "trixie"])
def test_the_demo(release, tmp_path):
    root = tmp_path / "root"
    # The mounts go with the namespace, however the command ends.
    tools.run("unshare", "-m", "debootstrap", "--variant=minbase", release, root, timeout=3000)
    (root / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
    shutil.copy("/etc/hosts", root / "etc/hosts")
    shutil.copytree(tools.ROOT, root / "checkout", symlinks=True, ignore=shutil.ignore_patterns("build", ".git"))
    demo = "mount --rbind /proc proc && mount --rbind /dev dev && exec chroot . /checkout/scripts/demo"
    output = tools.run("unshare", "-m", "sh", "-c", demo, cwd=root, timeout=3000).stdout
    assert "distance_of_suffixes" in output and "next_word" in output
    assert len(reports.tests(root / "checkout/build/demo/sample/xray-report")) == 6
    shutil.rmtree(root)
