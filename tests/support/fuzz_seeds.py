"""Makes a folder of sound inputs for each fuzz target. Usage: python3 -m support.fuzz_seeds FOLDER"""

import sys
import tempfile
from pathlib import Path

from support import tools
from support import xray_logs as logs

COMPANION = b"""xraykit-modules 1
process 7 1 prog
clock 1000000000 5 6
module 0 - /no/such/prog
function 1 0 1a2b
span 2 a span
thread 1 main
incomplete a threshold
ended exit
"""
SOURCE = "static int leaf(int x) { return x; }\nint main(void) { return leaf(0) + leaf(0); }\n"


def compiled_seeds(scratch):
    source = scratch / "seed.c"
    source.write_text(SOURCE)
    flags = [tools.CLANG, "-fxray-instrument", "-fxray-instruction-threshold=1", "-c", source, "-o"]
    tools.run(*flags, scratch / "x86.o")
    tools.run(*flags, scratch / "arm.o", "--target=armv7-linux-gnueabihf")
    tools.run(tools.CLANG, "-shared", "-nostdlib", "-Wl,-z,noseparate-code", scratch / "x86.o", "-o",
              scratch / "x86.so")
    tools.run(tools.build("gcc", scratch / "prog", source), env={"XRAYKIT_DIR": scratch / "recorded"})
    return {"sleds": [(scratch / name).read_bytes() for name in ("x86.o", "arm.o", "x86.so")],
            "recording": [path.read_bytes() for path in (scratch / "recorded").iterdir()]}


def make(folder):
    calls = logs.random_records(1, calls=12, threads=2)
    events = [logs.Record(kind, 0, calls[-1].tsc + 2**32, 2, payload=b"a,\xff")
              for kind in (logs.CUSTOM, logs.TYPED)]
    seeds = {
        "basic": [logs.basic_log(calls, version=version) for version in (1, 3)],
        "fdr": [logs.fdr_log(calls + events, version=version, per_buffer=10) for version in range(1, 6)],
        "profiling": [logs.profiling_file({1: [([1], 1, 90), ([2, 1], 3, 60)], 2: [([3], 1, 5)]})],
        "text": [logs.yaml_trace(calls[:8]), logs.yaml_map(["f", "g(int, int)"]), COMPANION],
    }
    with tempfile.TemporaryDirectory() as scratch:
        seeds |= compiled_seeds(Path(scratch))
    for target, inputs in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (folder / target / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    make(Path(sys.argv[1]))
