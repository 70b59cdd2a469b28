"""Runs a shell script on Debian 12's own kernel, in qemu."""

import re
import shutil

from support import tools

KERNEL = tools.ROOT / "build/tools/kernel/vmlinuz"
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc && mount -t sysfs sysfs /sys && mount -t devtmpfs dev /dev
ulimit -c 0
mkdir /results && cd /results && sh /script
stty -F /dev/ttyS1 raw && tar -cz . >/dev/ttyS1
poweroff -f
"""


def run_script(folder, script, files):
    """The files and their libraries have their own paths there. Returns the folder that the script ran in."""
    root, results = folder / "root", folder / "results"
    for name in ("bin", "proc", "sys", "dev", "tmp"):
        (root / name).mkdir(parents=True)
    libraries = re.findall(r"(/\S+) \(0x", tools.run("ldd", *files).stdout)
    # glibc loads libgcc by itself, to cancel a thread.
    for path in {*map(str, files), *libraries, "/lib/x86_64-linux-gnu/libgcc_s.so.1", "/bin/busybox"}:
        (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, root / path[1:])
    folders = ":".join(sorted({path.rpartition("/")[0] for path in libraries}))  # It has no loader cache.
    (root / "script").write_text(f"export LD_LIBRARY_PATH={folders}\n{script}")
    (root / "init").write_text(INIT)
    (root / "init").chmod(0o755)
    tools.run("sh", "-c", "find . | cpio -o -H newc >../initrd", cwd=root)
    tools.run("qemu-system-x86_64", "-m", "2G", "-smp", "2", "-nodefaults", "-display", "none", "-no-reboot",
              "-kernel", KERNEL, "-initrd", "initrd", "-append", "console=ttyS0 quiet panic=-1",
              "-serial", "file:console", "-serial", "file:results.tar.gz", cwd=folder, timeout=1500)
    results.mkdir()
    tools.run("tar", "-xf", folder / "results.tar.gz", "-C", results)
    return results
