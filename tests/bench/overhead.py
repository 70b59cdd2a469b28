"""Time of the traced program over the plain one's, beside AddressSanitizer and clang's coverage counters."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from .measure import XRAYKIT, Row
from .workload import HELD_OUT, TUNED_ON, Workload, build, fresh_folder, output_of, rounds_for

# Each column: its kind of build, and the plain build that it is compared with.
COLUMNS = {"clang": ("xraykit clang", "clang"), "GCC": ("xraykit gcc", "gcc"),
           "AddressSanitizer": ("asan", "clang"), "Coverage": ("coverage", "clang")}


def ratios(scratch: Path, workload: Workload, level: str, threads: int, repeats: int) -> dict[str, float]:
    """Best times, with the builds taking turns. Traced ones run under `xraykit run`, with its watcher."""
    programs = {kind: build(scratch, workload, level, kind) for pair in COLUMNS.values() for kind in pair}
    arguments = [str(rounds_for(programs["clang"], 0.5)), str(threads)]
    times: dict[str, list[int]] = {kind: [] for kind in programs}
    for _ in range(repeats):
        for kind, program in programs.items():
            runner: list[str | Path] = [XRAYKIT, "run", "--"] if kind.startswith("xraykit") else []
            times[kind].append(int(output_of([*runner, program, *arguments], cwd=fresh_folder(scratch))))
    return {column: min(times[kind]) / min(times[plain]) for column, (kind, plain) in COLUMNS.items()}


def table(scratch: Path, title: str, workloads: Sequence[Workload], level: str, quick: bool) -> list[Row]:
    found = {workload.name: [ratios(scratch, workload, level, threads, 2 if quick else 3) for threads in (1, 2)]
             for workload in workloads}
    found["Geometric mean"] = [{column: statistics.geometric_mean(pair[index][column] for pair in found.values())
                                for column in COLUMNS} for index in (0, 1)]
    return [{f"{title}, {level}": name} | {column: f"{one[column]:.2f} / {two[column]:.2f}" for column in COLUMNS}
            for name, (one, two) in found.items()]


def run(scratch: Path, quick: bool) -> list[Row]:
    halves = {"Tuned on": TUNED_ON} if quick else {"Tuned on": TUNED_ON, "Held out": HELD_OUT}
    return [row for level in ("-O0", "-O2") for title, workloads in halves.items()
            for row in table(scratch, title, workloads, level, quick)]
