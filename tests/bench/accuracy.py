"""Whether times tell the truth: beside `perf record` on the plain build, and on work whose shares are known."""

import collections
import gzip
import json
import re
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .measure import XRAYKIT, Row
from .workload import (HELD_OUT, SOURCES, TUNED_ON, Words, Workload, build, fresh_folder, functions_of, output_of,
                       record, rounds_for)

Shares = Mapping[str, float]
STANDARD_LIBRARY = re.compile(r"/include/c\+\+/|-linux-gnu/c\+\+/")


def watched(scratch: Path, command: Words) -> Path:
    folder = fresh_folder(scratch)
    output_of([XRAYKIT, "run", "--", *command], cwd=folder)
    return folder / "xray-report"


def folded_cpu_times(report: Path) -> tuple[Shares, set[str]]:
    """By symbol, with the standard library's time in its callers; and the symbols that are not the library's."""
    (path,) = report.glob("tests/*/profile.json.gz")
    profile = json.loads(gzip.decompress(path.read_bytes()))
    symbols = [None if STANDARD_LIBRARY.search(function.get("file", "")) else function["symbol"]
               for function in profile["functions"]]
    times: dict[str, float] = collections.defaultdict(float)
    for thread in profile["threads"]:
        owners = [""]
        for parent, function, _, _, _, total, overhead, _, _, off_cpu, *_ in thread["nodes"]:
            owners.append(symbols[function] or owners[parent])
            times[owners[-1]] += total - overhead - off_cpu
            times[owners[parent]] -= total
    times.pop("", None)
    return times, {symbol for symbol in symbols if symbol}


def perf_samples(scratch: Path, command: Words, project: set[str]) -> Shares:
    """By the innermost of the project's functions. libc keeps no frame pointers, so stacks are unwound by DWARF."""
    data = scratch / "perf.data"
    output_of(["perf", "record", "-q", "-e", "cpu-clock", "-F", "4000", "--call-graph=dwarf,4096", "-o", data,
               *command])
    stacks = output_of(["perf", "script", "-i", data, "-F", "ip,sym", "--no-demangle", "--no-inline"]).split("\n\n")
    data.unlink()
    callers = ([line.split()[-1].split(".")[0] for line in stack.splitlines() if line.strip()] for stack in stacks)
    innermost = (next((name for name in names if name in project), "") for names in callers)
    return collections.Counter(filter(None, innermost))


def overlap(one: Shares, other: Shares) -> float:
    """The sum, over all functions, of the smaller share."""
    ones, others = sum(one.values()), sum(other.values())
    return sum(min(value / ones, other.get(name, 0) / others) for name, value in one.items())


def top_five(shares: Shares) -> set[str]:
    return set(sorted(shares, key=shares.__getitem__)[-5:])


def beside_perf(scratch: Path, title: str, workload: Workload, compiler: str, level: str) -> Row:
    plain, traced = build(scratch, workload, level, compiler), build(scratch, workload, level, f"xraykit {compiler}")
    arguments = [str(rounds_for(plain, 1)), "1"]
    runs = [(int(output_of([plain, *arguments])), folded_cpu_times(watched(scratch, [traced, *arguments])))
            for _ in range(3)]
    ours, project = runs[0][1]
    perf, again = (perf_samples(scratch, [plain, *arguments], project) for _ in range(2))
    total = min(sum(times.values()) for _, (times, _) in runs) / min(took for took, _ in runs)
    return {title: f"{workload.name}, {compiler}", "Overlap with perf": f"{overlap(ours, perf):.0%}",
            "Of perf's with itself": f"{overlap(ours, perf) / overlap(again, perf):.2f}",
            "Of its top five (perf again)": f"{len(top_five(ours) & top_five(perf))} "
                                            f"({len(top_five(again) & top_five(perf))})",
            "CPU time, of plain": f"{total:.2f}"}


def two_phases(scratch: Path, compiler: str, level: str) -> Row:
    """The share of CPU time that goes to a phase of tiny calls, which takes half of the plain run."""
    plain, traced, calls = scratch / "phases-plain", scratch / "phases-traced", 200_000_000
    output_of([compiler, level, SOURCES / "phases.c", "-o", plain])
    output_of([XRAYKIT, "cc", compiler, level, SOURCES / "phases.c", "-o", traced])
    runs = [output_of([plain, str(calls), str(calls)]).split() for _ in range(3)]
    steps = round(calls * min(int(run[0]) for run in runs) / min(int(run[1]) for run in runs))
    command: Words = [traced, str(calls), str(steps)]

    def share(runs: list[dict[str, Any]], field: str) -> str:
        def of_calls(rows: dict[str, Any]) -> float:
            with_calls = rows["with_calls"][field] + rows["tiny"][field]
            return float(with_calls / (with_calls + rows["without_calls"][field]))
        return f"{statistics.median(map(of_calls, runs)):.0%}"
    under_run = [functions_of(watched(scratch, command)) for _ in range(3)]
    return {"Two equal phases": f"{compiler} {level}", "Calling phase, of wall time": share(under_run, "self_ns"),
            "Of CPU time": share(under_run, "cpu_ns"),
            "With no watcher": share([record(scratch, command) for _ in range(3)], "cpu_ns")}


def periodic(scratch: Path, period: int, steps: int) -> Row:
    """A hot function that works on every so-many calls only, which a fixed stride would always hit or miss."""
    program = scratch / "periodic"
    output_of([XRAYKIT, "cc", "clang-22", SOURCES / "periodic.c", "-o", program])
    sampled, timed = (statistics.median(
        record(scratch, [program, str(period), str(steps)], options)["now_and_then"]["cpu_ns"] for _ in range(3))
        for options in ("", "timing=all"))
    return {"Works on one call in": f"{period:,}", "Steps then": f"{steps:,}",
            "CPU time, of timing=all's": f"{sampled / timed:.2f}"}


def run(scratch: Path, quick: bool) -> list[Row]:
    halves = {"Tuned on": TUNED_ON} if quick else {"Tuned on": TUNED_ON, "Held out": HELD_OUT}
    return [beside_perf(scratch, title, workload, compiler, "-O0") for title, workloads in halves.items()
            for workload in workloads for compiler in ("clang", "gcc")] + [
        two_phases(scratch, compiler, level) for compiler in ("clang-22", "gcc") for level in ("-O0", "-O2")] + [
        periodic(scratch, *shape) for shape in ((2, 100), (64, 4000), (100, 4000), (1024, 50_000), (20_000, 1_000_000))]
