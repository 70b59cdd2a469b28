"""Writes, configures, builds and tests small CMake projects against the installed xraykit."""

import json
import re
import textwrap
from pathlib import Path

from support import tools

MODULE = tools.PREFIX / "share/xraykit/cmake/XRayKit.cmake"
# The system's CMake, and under --all the oldest that a traced project may have, from scripts/ensure-tools.
VERSIONS = ["system", "3.20"] if tools.ALL else ["system"]

# `work N` calls step() N times, and `work N MODE` then ends as MODE says.
WORK = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int step(int i) { return i + 1; }
static void give_up(void) { abort(); }
static void wait_for_ever(void) { for (;;) pause(); }
int main(int argc, char** argv) {
  const char* mode = argc > 2 ? argv[2] : "0";
  int i = 0;
  while (argc > 1 && i < atoi(argv[1])) i = step(i);
  if (strcmp(mode, "abort") == 0) give_up();
  if (strcmp(mode, "hang") == 0) wait_for_ever();
  if (strcmp(mode, "print") == 0) for (i = 3; i < argc; ++i) printf("<%s>", argv[i]);
  return atoi(mode);
}
"""

ONE_TEST = """
    add_executable(work work.c)
    add_test(NAME work COMMAND work 3)
"""


class Project:
    def __init__(self, folder, version="system", source=None):
        self.source = Path(source or folder / "source")
        self.binary = folder / "build"
        self.report = self.binary / "xray-report"
        self.bin = None if version == "system" else tools.ROOT / f"build/tools/cmake-{version}/bin"

    def write(self, body, files=None, languages="C", testing=True):
        header = f"cmake_minimum_required(VERSION 3.20)\nproject(sample LANGUAGES {languages})\n"
        lists = header + ("enable_testing()\n" if testing else "") + textwrap.dedent(body)
        for name, text in {"CMakeLists.txt": lists, "work.c": WORK, **(files or {})}.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_text(textwrap.dedent(text))
        return self

    def tool(self, name, *arguments, **options):
        return tools.run(self.bin / name if self.bin else name, *arguments, **options)

    def configure(self, *arguments, compiler="gcc", switch="xray", module=MODULE, generator="Ninja", env=None,
                  **options):
        """`switch` is SANITIZER in the environment, and `module` is what an unmodified project is given."""
        env = {"CC": compiler, "CXX": tools.cxx(compiler), **({"SANITIZER": switch} if switch else {}),
               **(env or {})}
        injection = [f"-DCMAKE_PROJECT_INCLUDE={module}"] if module else []
        return self.tool("cmake", "-S", self.source, "-B", self.binary, "-G", generator, *injection,
                         "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *arguments, env=env, **options)

    def reconfigure(self, *arguments, **options):
        return self.tool("cmake", self.binary, *arguments, **options)

    def build(self, *arguments, **options):
        return self.tool("cmake", "--build", self.binary, *arguments, **options)

    def ctest(self, *arguments, below=".", **options):
        result = self.tool("ctest", *arguments, cwd=self.binary / below, **options)
        result.output = result.stdout + result.stderr
        return result

    def run_all(self, *arguments, **options):
        self.configure(*arguments, **options)
        self.build()
        return self.ctest()

    def compile_commands(self):
        """By source file name."""
        entries = json.loads((self.binary / "compile_commands.json").read_text())
        return {Path(entry["file"]).name: entry["command"] for entry in entries}

    def tests(self):
        summary = json.loads((self.report / "summary.json").read_text())
        return {test["name"]: test for test in summary["tests"]}

    def statuses(self):
        return {name: test["status"] for name, test in self.tests().items()}

    def functions(self, test):
        directory = self.tests()[test]["directory"]
        account = self.report / (directory or "") / "account.json"
        rows = json.loads(account.read_text())["functions"] if account.exists() else []
        return {row["name"]: row for row in rows}

    def counts(self, test):
        return {name: row["count"] for name, row in self.functions(test).items()}

    def kept_recordings(self):
        return list(self.binary.rglob("*.xraykit"))


def flat(text):
    """CMake wraps its messages."""
    return " ".join(text.split())


def verdicts(ctest_output):
    """Each test's number and what ctest printed for it: Passed, Failed, Timeout, Skipped and so on."""
    lines = re.findall(r"Test +#(\d+): .* \.+(.*?) +[\d.]+ sec$", ctest_output, re.M)
    assert lines, ctest_output
    return {int(number): verdict.strip(" *") for number, verdict in lines}
