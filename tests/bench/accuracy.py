"""Whether times tell the truth once the tracer's own cost is taken out."""

import statistics
from pathlib import Path

from .measure import XRAYKIT, Row
from .workload import SOURCES, WORKLOADS, Workload, build, calls_per_round, output_of, record


def two_phases(scratch: Path, compiler: str, level: str, options: str) -> Row:
    """The share of net time that goes to a phase of tiny calls, which takes half of the plain run."""
    plain, traced, calls = scratch / "phases-plain", scratch / "phases-traced", 50_000_000
    output_of([compiler, level, SOURCES / "phases.c", "-o", plain])
    output_of([XRAYKIT, "cc", compiler, level, SOURCES / "phases.c", "-o", traced])
    runs = [output_of([plain, str(calls), str(calls)]).split() for _ in range(3)]
    steps = round(calls * min(int(run[0]) for run in runs) / min(int(run[1]) for run in runs))

    def shares(field: str) -> str:
        found = []
        for _ in range(3):
            rows = record(scratch, [traced, str(calls), str(steps)], options)
            with_calls = rows["with_calls"][field] + rows["tiny"][field]
            found.append(with_calls / (with_calls + rows["without_calls"][field]))
        return f"{statistics.median(found):.0%}"
    return {"Two equal phases": f"{compiler} {level} {options}".strip(),
            "Calling phase, of wall time": shares("self_ns"), "Of net time": shares("net_self_ns")}


def against_timing_all(scratch: Path, workload: Workload, level: str) -> Row:
    """Net totals of the functions above 5% of the run, and the whole beside the plain build."""
    program = build(scratch, workload, level, "xraykit clang")
    arguments = [str(max(round(60e6 / calls_per_round(scratch, program)), 1)), "1"]
    plain = min(int(output_of([build(scratch, workload, level, "clang"), *arguments])) for _ in range(3))

    def net_totals(options: str) -> dict[str, float]:
        runs = [record(scratch, [program, *arguments], options) for _ in range(3)]
        return {name: statistics.median(run[name]["net_total_ns"] for run in runs) for name in runs[0]}
    sampled, timed = net_totals(""), net_totals("timing=all")
    gaps = [abs(sampled[name] / total - 1) for name, total in timed.items() if total > timed["workload"] / 20]
    return {"Workload": f"{workload.name} {level}", "Net time, of plain": f"{sampled['workload'] / plain:.2f}",
            "With timing=all": f"{timed['workload'] / plain:.2f}", "Functions above 5%": str(len(gaps)),
            "Median gap": f"{statistics.median(gaps):.0%}", "Widest gap": f"{max(gaps):.0%}"}


def periodic(scratch: Path, period: int, steps: int) -> Row:
    """A hot function that works on every so-many calls only, which a fixed stride would always hit or miss."""
    program = scratch / "periodic"
    output_of([XRAYKIT, "cc", "clang-22", SOURCES / "periodic.c", "-o", program])
    sampled, timed = (statistics.median(
        record(scratch, [program, str(period), str(steps)], options)["now_and_then"]["net_total_ns"] for _ in range(3))
        for options in ("", "timing=all"))
    return {"Works on one call in": f"{period:,}", "Steps then": f"{steps:,}",
            "Net total, of timing=all's": f"{sampled / timed:.2f}"}


def run(scratch: Path, quick: bool) -> list[Row]:
    levels = ["-O0"] if quick else ["-O0", "-O2"]
    return [two_phases(scratch, compiler, level, "") for compiler in ("clang-22", "gcc") for level in levels] + [
        against_timing_all(scratch, workload, level) for workload in WORKLOADS[1:] for level in levels] + [
        periodic(scratch, *shape) for shape in ((2, 100), (64, 4000), (100, 4000), (1024, 50_000), (20_000, 1_000_000))]
