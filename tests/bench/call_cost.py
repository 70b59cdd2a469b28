"""Nanoseconds added to each call, beside two bare clock reads, uftrace and LLVM's runtime."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .measure import Row
from .workload import (CLOCK_READS, EMPTY, INTERPRETER, PARSER, Words, Workload, build, calls_per_round, fresh_folder,
                       output_of)

RECORD = {"XRAYKIT_DIR": "recordings"}
EVERY_CALL = {"XRAY_BASIC_OPTIONS": "func_duration_threshold_us=0 max_stack_depth=1024",
              "XRAY_FDR_OPTIONS": "func_duration_threshold_us=0"}


@dataclass
class Tracer:
    kind: str
    env: Mapping[str, str] = field(default_factory=dict)
    calls: float = 60e6  # How many to time: fewer for a tracer that writes each to disk.
    before: Words = ()
    after: Words = ()


def nanoseconds(scratch: Path, program: Path, rounds: int, threads: int, tracer: Tracer) -> int:
    command = [*tracer.before, program, str(rounds), str(threads), *tracer.after]
    return int(output_of(command, tracer.env, fresh_folder(scratch)))


def added_costs(scratch: Path, workload: Workload, level: str, threads: int, tracers: Mapping[str, Tracer],
                repeats: int) -> dict[str, float]:
    """Each tracer's best time less the plain build's, by call. The tracers and the clock reads take turns."""
    compilers = {name: "gcc" if "gcc" in tracer.kind else "clang" for name, tracer in tracers.items()}
    calls = {compiler: calls_per_round(scratch, build(scratch, workload, level, f"xraykit {compiler}"))
             for compiler in set(compilers.values())}
    best: dict[str, float] = {}

    def take(name: str, program: Path, tracer: Tracer, calls_each: float) -> None:
        rounds = max(round(tracer.calls / calls_each), 1)
        cost = nanoseconds(scratch, program, rounds, threads, tracer) / (rounds * calls_each)
        best[name] = min(best.get(name, cost), cost)

    for _ in range(repeats):
        take("reads", build(scratch, CLOCK_READS, "-O2", "gcc"), Tracer("gcc", calls=5e6), 100000)
        for compiler, each in calls.items():
            take(compiler, build(scratch, workload, level, compiler), Tracer(compiler), each)
        for name, tracer in tracers.items():
            take(name, build(scratch, workload, level, tracer.kind), tracer, calls[compilers[name]])
    return best | {name: best[name] - best[compilers[name]] for name in tracers}


def default_mode(scratch: Path, workload: Workload, level: str, threads: int, repeats: int) -> Row:
    cost = added_costs(scratch, workload, level, threads, {
        "sampled": Tracer("xraykit clang", RECORD),
        "sampled gcc": Tracer("xraykit gcc", RECORD),
        "all": Tracer("xraykit clang", RECORD | {"XRAYKIT_OPTIONS": "timing=all"}, calls=20e6),
        "idle": Tracer("xraykit clang"),
        "uftrace": Tracer("uftrace", calls=3e6, before=["uftrace", "record", "--no-libcall", "--no-event"]),
    }, repeats)

    def of_reads(name: str) -> str:
        return f"{cost[name]:.1f} ({cost[name] / cost['reads']:.2f})"
    return {"Workload": f"{workload.name} {level}", "Threads": str(threads), "Two reads, ns": f"{cost['reads']:.1f}",
            "clang (of reads)": of_reads("sampled"), "GCC (of reads)": of_reads("sampled gcc"),
            "timing=all (of reads)": of_reads("all"),
            "uftrace (times clang's)": f"{cost['uftrace']:.0f} ({cost['uftrace'] / cost['sampled']:.0f}x)",
            "Idle, over plain": f"{cost['idle'] / cost['clang']:+.1%}"}


def xray_mode(scratch: Path, workload: Workload, mode: str, repeats: int) -> Row:
    by_environment = EVERY_CALL | {"XRAY_OPTIONS": f"xray_mode={mode} patch_premain=true"}
    ours = Tracer("xraykit clang", by_environment, 3e6)
    llvm = Tracer("llvm", EVERY_CALL, 3e6, after=[mode])
    if mode == "xray-basic":
        llvm = Tracer("llvm", by_environment, 1e6)
    cost = added_costs(scratch, workload, "-O0", 1, {"ours": ours, "llvm": llvm}, repeats)
    return {"Workload": f"{workload.name} -O0", "Mode": mode, "xraykit, ns": f"{cost['ours']:.0f}",
            "LLVM 22, ns": f"{cost['llvm']:.0f}", "Ratio": f"{cost['ours'] / cost['llvm']:.2f}"}


def run(scratch: Path, quick: bool) -> list[Row]:
    repeats = 2 if quick else 3
    cases = [(workload, "-O0", 1) for workload in (INTERPRETER, PARSER)] if quick else [
        (workload, level, threads) for workload in (EMPTY, INTERPRETER, PARSER) for level in ("-O0", "-O2")
        for threads in (1, 2)]
    return [default_mode(scratch, *case, repeats) for case in cases] + [
        xray_mode(scratch, workload, mode, repeats)
        for workload in (INTERPRETER, PARSER) for mode in ("xray-basic", "xray-fdr", "xray-profiling")]
