"""build-trace, and time traces as input, beside a bare simdjson parse of the same files."""

import shutil
import subprocess
from pathlib import Path

from .measure import XRAYKIT, Job, Row, compare

SOURCE = """
#include <algorithm>
#include <map>
#include <regex>
#include <string>
struct Own { int key; auto operator<=>(const Own&) const = default; };
int count(const std::string& text, std::map<Own, std::vector<std::string>>& seen) {
  for (auto& [own, words] : seen) std::sort(words.begin(), words.end());
  return std::regex_search(text, std::regex("a+b")) + seen[Own{1}].size();
}
"""


def compile_trace(scratch: Path, granularity: int) -> bytes:
    (scratch / "unit.cpp").write_text(SOURCE)
    subprocess.run(["clang++-22", "-std=c++20", "-O1", "-ftime-trace", "-c", "unit.cpp",
                    f"-ftime-trace-granularity={granularity}"], cwd=scratch, check=True)
    return (scratch / "unit.json").read_bytes()


def fill(folder: Path, trace: bytes, megabytes: int) -> int:
    """Copies a real trace. As in a real build, some templates are each file's own and most are shared."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    files = max(1, (megabytes << 20) // len(trace))
    for number in range(files):
        own = trace.replace(b"Own", b"O%02X" % (number % 256)).replace(b"_Executor", b"_Ex%06d" % number)
        (folder / f"unit{number}.json").write_bytes(own)
    return files


def run(scratch: Path, quick: bool) -> list[Row]:
    bare, tree = scratch / "bare_parse", scratch / "traces"
    subprocess.run(["g++", "-std=c++23", "-O2", Path(__file__).with_name("bare_parse.cpp"), "-lsimdjson",
                    "-o", bare], check=True)
    usual, fine = compile_trace(scratch, 500), compile_trace(scratch, 0)
    large = 100 if quick else 1024
    rows = []
    for trace, megabytes in [(usual, 10), (usual, large), (fine, large)]:
        files = fill(tree, trace, megabytes)
        summary, merged, floor = compare([Job([XRAYKIT, "build-trace", tree]),
                                          Job([XRAYKIT, "build-trace", tree, "-o", scratch / "build.json"]),
                                          Job([bare, tree])])
        rows.append({"Compiler traces": f"{files:,} files, {files * len(trace) >> 20:,} MB",
                     "`build-trace`": str(summary), "with `-o`": str(merged),
                     "Bare simdjson parse, one thread": str(floor)})
    for trace in (usual, fine):
        fill(tree, trace, 0)
        commands = {"account": ["account"], "stack": ["stack"]} | {
            f"to {form}": ["convert", "-f", form] for form in ("time_trace", "perfetto", "pprof")}
        jobs = [Job([XRAYKIT, *words, tree]) for words in commands.values()]
        *costs, floor = compare([*jobs, Job([bare, tree])])
        rows.append({"One time trace": f"{len(trace) / 2**20:.1f} MB"} | dict(zip(commands, map(str, costs)))
                    | {"Bare simdjson parse": str(floor)})
    shutil.rmtree(tree)
    return rows
