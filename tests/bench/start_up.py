"""What recording adds to a short test, in a small binary and in one of 100,000 functions."""

from functools import partial
from pathlib import Path

from .measure import XRAYKIT, Job, Row, best_seconds
from .workload import BUILDS, fresh_folder, output_of


def measure(scratch: Path, functions: int, rounds: int) -> Row:
    source, traced = scratch / f"{functions}.c", scratch / f"{functions}.o"
    source.write_text("".join(f"int f{i}(int x) {{ return x + {i}; }}\n" for i in range(functions))
                      + "int main(void) { return " + " + ".join(f"f{i}({-i})" for i in range(10)) + "; }\n")
    output_of([XRAYKIT, "cc", "clang-22", "-g0", "-c", source, "-o", traced])
    programs = {kind: scratch / f"{functions}-{kind}" for kind in ("clang", "xraykit clang", "llvm")}
    for kind, program in programs.items():
        output_of([*BUILDS[kind][1], traced, "-Wl,--as-needed", "-o", program]
                  if kind != "clang" else ["clang-22", source, "-o", program])
    folder, clean = fresh_folder(scratch), partial(fresh_folder, scratch)
    plain, ours, llvm = (seconds * 1000 for seconds in best_seconds([
        Job([programs["clang"]], before=clean),
        Job([programs["xraykit clang"]], {"XRAYKIT_DIR": folder}, before=clean),
        Job([programs["llvm"]], {"XRAY_OPTIONS": "xray_mode=xray-basic patch_premain=true"}, folder, clean),
    ], rounds))
    return {"Functions": f"{functions:,}", "Plain": f"{plain:.2f} ms", "xraykit": f"{ours:.2f} ms",
            "LLVM 22, basic mode": f"{llvm:.2f} ms", "Ratio": f"{ours / llvm:.2f}"}


def run(scratch: Path, quick: bool) -> list[Row]:
    return [measure(scratch, functions, 10 if quick else 50) for functions in (10, 100_000)]
