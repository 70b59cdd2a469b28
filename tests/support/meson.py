"""Meson projects, set up and tested as their users would."""

import json
import os
import shutil
from pathlib import Path

from support import reports, tools

OLDEST = "/usr/bin/meson"
NEWEST = tools.ROOT / "build/tools/meson/bin/meson"
VERSIONS = {"debian": OLDEST, "newest": NEWEST} if tools.ALL else {"debian": OLDEST}
SUBPROJECT = tools.PREFIX / "share/xraykit/meson"
OPT_IN = "add_project_dependencies(dependency('xraykit'), language: 'c')"
WORKER = """
#include <stdlib.h>
__attribute__((noinline)) int work(int value) { return value + 1; }
int main(int argc, char** argv) {
  for (int round = argc > 1 ? atoi(argv[1]) : 3; round > 0; --round) work(round);
  return 0;
}
"""


def wrapped_compilers(compiler):
    return {"CC": f"{tools.XRAYKIT} cc {compiler}", "CXX": f"{tools.XRAYKIT} cc {tools.cxx(compiler)}"}


class Project:
    def __init__(self, folder: Path, meson=OLDEST, subproject=SUBPROJECT):
        self.meson = meson
        self.source = folder / "my project"
        self.build = folder / "my build"
        self.report = self.build / "xray-report"
        (self.source / "subprojects").mkdir(parents=True)
        if subproject:
            (self.source / "subprojects/xraykit").symlink_to(subproject)

    def copy(self, original):
        shutil.copytree(tools.ROOT / original, self.source, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("subprojects", "build*"))
        return self

    def write(self, files):
        for name, text in files.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_text(text)
        return self

    def small(self, more="", opening=f"project('small', 'c')\n{OPT_IN}"):
        """One program, and a test 'works' in which it calls work() three times."""
        program = "worker = executable('worker', 'worker.c')\ntest('works', worker)"
        return self.write({"meson.build": f"{opening}\n{program}\n{more}\n", "worker.c": WORKER})

    def setup(self, *options, status=0, cwd=None, search_system=False, **env):
        """Meson's search of the system for a dependency takes longer than all the rest."""
        options += () if search_system else ("--force-fallback-for=xraykit",)
        options += ("--reconfigure",) if (self.build / "build.ninja").exists() else ()
        return tools.run(self.meson, "setup", self.build, self.source, *options,
                         env={"CC": "gcc", "CXX": "g++"} | env, status=status, cwd=cwd, timeout=3000)

    def compile(self, *targets):
        return tools.run("ninja", "-C", self.build, *targets)

    def test_command(self, *options):
        return [self.meson, "test", "-C", self.build, *options]

    def test(self, *options, **how):
        return tools.run(*self.test_command(*options), **how)

    def test_under_run(self, *options, ours=(), **how):
        return tools.xraykit("run", *ours, "--", *self.test_command(*options), **how)

    def touch(self):
        """Makes the next build configure again."""
        later = (self.build / "build.ninja").stat().st_mtime_ns + 1_000_000
        os.utime(self.source / "meson.build", ns=(later, later))

    def commands(self):
        """Every compile and link command."""
        return tools.run("ninja", "-C", self.build, "-t", "commands", "all").stdout

    def results(self, log="testlog"):
        """Meson's own verdicts, in a fixed order, without that of the test that we add."""
        entries = map(json.loads, (self.build / f"meson-logs/{log}.json").read_text().splitlines())
        return sorted((entry["name"], entry["result"], entry["returncode"]) for entry in entries
                      if "meson-report" not in entry["command"])

    def work(self, report=None):
        """How often each test called work()."""
        report = report or self.report
        return {name: reports.counts(report, name).get("work", 0) for name in reports.tests(report)}

    def leftovers(self):
        patterns = ("*.xraykit", "*.launch", "xraykit-run-*")
        return [path for pattern in patterns for path in self.build.rglob(pattern)]
