"""Times commands side by side, so that their ratio holds on a noisy machine."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ.get("XRAYKIT_TEST_PREFIX", ROOT / "build/test/prefix"))
XRAYKIT = PREFIX / "bin/xraykit"

# Cells by column. Rows with the same columns, one after another, make one table.
Row = dict[str, str]


@dataclass
class Job:
    command: Sequence[str | Path]
    env: Mapping[str, str | Path] = field(default_factory=dict)
    cwd: Path | None = None
    before: Callable[[], object] | None = None  # Runs, untimed, ahead of each round.


@dataclass
class Cost:
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        took = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.1f} ms"
        return f"{took}, {self.peak_mb:.0f} MB"


def execute(job: Job, wrapper: Sequence[str] = ()) -> float:
    """Runs a job, discarding its output, and returns the seconds it took."""
    if job.before:
        job.before()
    env = os.environ | {key: str(value) for key, value in job.env.items()}
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        status = subprocess.call([*wrapper, *job.command], env=env, cwd=job.cwd,
                                 stdout=subprocess.DEVNULL, stderr=errors)
        seconds = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            raise RuntimeError(f"{job.command} gave {status}: {errors.read()[-2000:]!r}")
    return seconds


def best_seconds(jobs: Sequence[Job], rounds: int) -> list[float]:
    """The best time of each job, over rounds in which the jobs take turns."""
    times = [[execute(job) for job in jobs] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


def compare(jobs: Sequence[Job], rounds: int = 3) -> list[Cost]:
    """Best time and peak memory of each job. The first round runs under GNU time, for the memory."""
    costs = []
    for job in jobs:
        with tempfile.NamedTemporaryFile("r") as peak:
            seconds = execute(job, ["/usr/bin/time", "-f", "%M", "-o", peak.name])
            costs.append(Cost(seconds, int(peak.read()) / 1024))
    for cost, seconds in zip(costs, best_seconds(jobs, rounds - 1)):
        cost.seconds = min(cost.seconds, seconds)
    return costs
