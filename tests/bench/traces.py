"""The commands that replace llvm-xray, beside it, on logs from LLVM's runtime."""

import subprocess
from pathlib import Path

from bench.measure import ROOT, XRAYKIT, Job, Row, compare, execute

LLVM_XRAY = "llvm-xray-22"
ANALYSES = {
    "account": ["account", "--top=3", "--sort=sum", "--sortorder=dsc"],
    "stack": ["stack"],
    "graph": ["graph", "-e", "sum"],
}


def record(program: Path, rounds: int, mode: str) -> Path:
    base = program.with_name(f"{mode}-{rounds}.")
    premain = "patch_premain=true xray_mode=xray-basic" if mode == "basic" else ""
    execute(Job([program, str(rounds), *([] if premain else [f"xray-{mode}"])],
                {"XRAY_OPTIONS": f"{premain} xray_logfile_base={base}",
                 "XRAY_BASIC_OPTIONS": "func_duration_threshold_us=0 max_stack_depth=1000"}))
    return next(base.parent.glob(base.name + "*"))


def row(name: str, kind: str, log: Path, ours: Job, theirs: Job | None, rounds: int) -> Row:
    size = log.stat().st_size
    shown = f"{size / 1e6:,.0f} MB" if size > 1e6 else f"{size // 1000} kB"
    cells = {"Command": name, "Input": f"{kind}, {shown}"}
    if theirs is None:
        return cells | {"xraykit": str(compare([ours], rounds)[0]), "llvm-xray": "", "Times as fast": ""}
    # Ours is quick enough to repeat however slow the other is.
    mine, other = compare([ours, theirs], rounds) if rounds > 1 else compare([ours]) + compare([theirs], 1)
    ratio = other.seconds / mine.seconds
    return cells | {"xraykit": str(mine), "llvm-xray": str(other), "Times as fast": f"{ratio:.1f}"}


def beside_llvm(name: str, kind: str, log: Path, words: list[str | Path], rounds: int) -> Row:
    return row(name, kind, log, Job([XRAYKIT, *words, log]), Job([LLVM_XRAY, *words, log]), rounds)


def analyses(kind: str, log: Path, program: Path, rounds: int) -> list[Row]:
    rows = []
    for name, words in ANALYSES.items():
        arguments: list[str | Path] = [*words, "-k", "-m", program, log]
        # llvm-xray's account takes a busy FDR log's buffers out of order, and prints errors for minutes.
        peer = None if (name, kind) == ("account", "FDR") else Job([LLVM_XRAY, *arguments])
        rows.append(row(name, kind, log, Job([XRAYKIT, *arguments]), peer, rounds))
    return rows


def conversion(log: Path, program: Path, with_peer: bool) -> Row:
    words: list[str | Path] = ["convert", log, "-m", program, "--symbolize", "--output-format=trace_event"]
    trace = log.with_name("trace.json.gz")
    piped = Job(["bash", "-o", "pipefail", "-c", '"$@" | gzip >"$0"', trace, LLVM_XRAY, *words])
    ours = Job([XRAYKIT, *words, "-o", trace])
    return row("convert to .json.gz", "basic", log, ours, piped if with_peer else None, 1)


def small_inputs(log: Path, program: Path) -> list[Row]:
    tiny, yaml = log.with_name("tiny"), log.with_name("trace.yaml")
    with log.open("rb") as whole:
        head = whole.read(32 * 100_001)
    tiny.write_bytes(head)
    execute(Job([XRAYKIT, "convert", tiny, "-f", "yaml", "-o", yaml]))
    # llvm-xray reads no other version.
    yaml.write_text(yaml.read_text().replace("version:         3", "version:         1"))
    rows = [beside_llvm("account", "YAML", yaml, ["account"], 3),
            beside_llvm("convert to yaml", "basic", tiny, ["convert", "-f", "yaml"], 3),
            beside_llvm("convert to raw", "basic", tiny, ["convert"], 3)]
    tiny.write_bytes(head[:32 * 101])
    rows += analyses("basic", tiny, program, 10)
    return [*rows, beside_llvm("extract", "ELF", program, ["extract", "-s"], 3)]


def run(scratch: Path, quick: bool) -> list[Row]:
    program = scratch / "parse_json"
    subprocess.run(["clang++-22", "-g", "-fxray-instrument", "-fxray-instruction-threshold=1", "-o", program,
                    "-fxray-modes=xray-basic,xray-fdr,xray-profiling",
                    ROOT / "tests/projects/xray_logs/parse_json.cpp"], check=True)
    rounds = 1 if quick else 17
    basic, fdr, profile = (record(program, rounds, mode) for mode in ("basic", "fdr", "profiling"))
    rows = small_inputs(basic, program)
    rows += analyses("basic", basic, program, 3) + analyses("FDR", fdr, program, 1)
    rows += [beside_llvm("graph-diff", "basic", basic, ["graph-diff", "-e", "sum", basic], 1),
             beside_llvm("fdr-dump", "FDR", fdr, ["fdr-dump"], 1),
             row("account", "profiling", profile, Job([XRAYKIT, "account", profile, "-m", program]), None, 3),
             conversion(basic, program, with_peer=True)]
    if not quick:
        large = record(program, 170, "basic")
        rows += [*analyses("basic", large, program, 1), conversion(large, program, with_peer=False)]
        large.unlink()
    return rows
