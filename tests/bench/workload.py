"""Builds and runs the programs on which a tracer's cost is measured."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .measure import XRAYKIT

SOURCES = Path(__file__).parent / "workloads"
DUKTAPE = Path("/usr/share/duktape")
Words = Sequence[str | Path]


@dataclass(frozen=True)
class Workload:
    name: str
    inputs: Words


EMPTY = Workload("empty calls", [SOURCES / "empty.c"])
INTERPRETER = Workload("interpreter (C)", [f"-I{DUKTAPE}", SOURCES / "interpreter.c", DUKTAPE / "duktape.c"])
PARSER = Workload("JSON parser (C++)", [SOURCES / "parser.cpp"])
CONTAINERS = Workload("containers and regex (C++)", [SOURCES / "containers.cpp"])
CLOCK_READS = Workload("clock reads", [SOURCES / "clock_reads.c"])
# The recorder was tuned on the first four only. The others show whether that carries over, so keep it that way.
TUNED_ON = [INTERPRETER, PARSER, CONTAINERS, Workload("GLM arithmetic (C++)", [SOURCES / "vectors.cpp"])]
HELD_OUT = [Workload("image codecs (C)", [SOURCES / "images.c"]), Workload("hashing (C)", [SOURCES / "hashes.c"]),
            Workload("Eigen (C++)", [SOURCES / "matrices.cpp"]), Workload("toml++ (C++)", [SOURCES / "settings.cpp"])]

CLANG, GCC = ["clang-22"], ["gcc"]
# Each kind of build: how it compiles, and how it links.
BUILDS: dict[str, tuple[Words, Words]] = {
    "clang": (CLANG, ["clang++-22"]),
    "gcc": (GCC, ["g++"]),
    "xraykit clang": ([XRAYKIT, "cc", *CLANG], [XRAYKIT, "cc", "clang++-22"]),
    "xraykit gcc": ([XRAYKIT, "cc", *GCC], [XRAYKIT, "cc", "g++"]),
    "llvm": ([XRAYKIT, "cc", *CLANG],
             ["clang++-22", "-fxray-instrument", "-fxray-modes=xray-basic,xray-fdr,xray-profiling"]),
    "asan": ([*CLANG, "-fsanitize=address"], ["clang++-22", "-fsanitize=address"]),
    "coverage": ([*CLANG, "-fprofile-instr-generate"], ["clang++-22", "-fprofile-instr-generate"]),
    "uftrace": ([*CLANG, "-pg", "-mfentry"], ["clang++-22"]),
}


def output_of(command: Words, env: Mapping[str, str | Path] | None = None, cwd: Path | None = None) -> str:
    variables = os.environ | {key: str(value) for key, value in (env or {}).items()}
    return subprocess.run(command, env=variables, cwd=cwd, check=True, capture_output=True, text=True).stdout


def build(scratch: Path, workload: Workload, level: str, kind: str) -> Path:
    """Objects and programs are kept, so that each is made once."""
    compile_words, link_words = BUILDS[kind]
    stem = f"{workload.name.split()[0]}{level}"
    objects = scratch / "programs" / f"{stem}-{'xraykit clang' if kind == 'llvm' else kind}.objects"
    program = objects.with_name(f"{stem}-{kind.replace(' ', '-')}")
    if not objects.exists():
        objects.mkdir(parents=True)
        standard = ["-std=c++17"] if str(workload.inputs[-1]).endswith(".cpp") else []
        output_of([*compile_words, *standard, level, "-g", "-c", *workload.inputs], cwd=objects)
        output_of([*GCC, "-O2", "-c", SOURCES / "driver.c"], cwd=objects)
    if not program.exists():
        # The driver's references to XRay's interface are weak.
        interface = ["-Wl,-u,__xray_patch"] if kind.startswith("xraykit") else []
        output_of([*link_words, "-pthread", *interface, *sorted(objects.iterdir()), "-o", program])
    return program


def fresh_folder(scratch: Path) -> Path:
    folder = scratch / "output"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def functions_of(recordings: Path) -> dict[str, Any]:
    rows = json.loads(output_of([XRAYKIT, "account", "--format=json", recordings]))["functions"]
    return {row["name"]: row for row in rows}


def record(scratch: Path, command: Words, options: str = "") -> dict[str, Any]:
    folder = fresh_folder(scratch)
    output_of(command, {"XRAYKIT_DIR": folder, "XRAYKIT_OPTIONS": options})
    return functions_of(folder)


def calls_per_round(scratch: Path, program: Path) -> float:
    one, many = (sum(row["count"] for row in record(scratch, [program, rounds, "1"]).values())
                 for rounds in ("1", "11"))
    return float(many - one) / 10


def rounds_for(program: Path, seconds: float) -> int:
    """How many rounds keep a program busy for about that long."""
    rounds = 1
    while (took := int(output_of([program, str(rounds), "1"])) / 1e9) < seconds / 8:
        rounds *= 4
    return max(round(rounds * seconds / took), 1)
