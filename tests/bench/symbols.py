"""Naming the few functions that ran in a large binary, beside llvm-symbolizer."""

import subprocess
from pathlib import Path

from .measure import XRAYKIT, Job, Row, compare

CALLED = 500
FUNCTIONS_IN_A_FILE = 2000


def build(folder: Path, functions: int) -> tuple[Path, list[str]]:
    """The program, and the functions that it calls, which are spread over all its files."""
    folder.mkdir()
    for first in range(0, functions, FUNCTIONS_IN_A_FILE):
        (folder / f"part{first}.c").write_text("".join(
            f"int f{n}(void) {{\n  return {n};\n}}\n" for n in range(first, first + FUNCTIONS_IN_A_FILE)))
    called = [f"f{n}" for n in range(0, functions, functions // CALLED)]
    calls = "".join(f"  int {name}(void);\n  {name}();\n" for name in called)
    (folder / "main.c").write_text(f"int main(void) {{\n{calls}}}\n")
    subprocess.check_call([XRAYKIT, "cc", "clang-22", *sorted(folder.glob("*.c")), "-o", folder / "prog"])
    subprocess.run([folder / "prog"], env={"XRAYKIT_DIR": folder / "recordings"}, check=True)
    return folder / "prog", called


def run(scratch: Path, quick: bool) -> list[Row]:
    rows = []
    for functions in (2000, 10_000 if quick else 100_000):
        program, called = build(scratch / f"functions{functions}", functions)
        table = subprocess.check_output(["nm", "--defined-only", program], text=True)
        addresses = {name: f"0x{address}" for address, _, name in map(str.split, table.splitlines())}
        account, peer, name_filter = compare([
            Job([XRAYKIT, "account", program.parent / "recordings"]),
            Job(["llvm-symbolizer-22", "-e", program, *(addresses[name] for name in called)]),
            Job([XRAYKIT, "filter-functions", program, "--exclude=f1*"])])
        rows.append({f"Naming {CALLED} functions of": f"{functions:,}", "`account`": str(account),
                     "llvm-symbolizer": str(peer), "A name filter over all": str(name_filter)})
    return rows
