"""Runs the benchmarks that are named, or all of them, and prints Markdown tables."""

import argparse
import importlib
import itertools
import pkgutil
import tempfile
from pathlib import Path

from .measure import Row


def print_tables(rows: list[Row]) -> None:
    for columns, group in itertools.groupby(rows, key=lambda row: tuple(row)):
        print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        for row in group:
            print(f"| {' | '.join(row.values())} |")
        print(flush=True)


def main() -> None:
    found = (importlib.import_module(f".{module.name}", __package__)
             for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__")
    benchmarks = {module.__name__.rpartition(".")[2]: module for module in found if hasattr(module, "run")}
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(benchmarks))
    parser.add_argument("--quick", action="store_true", help="smaller inputs and fewer cases")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in DIR, and reuse the programs built there")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(benchmarks):
        parser.error(f"there is no benchmark {', '.join(unknown)}; choose from {', '.join(benchmarks)}")
    with tempfile.TemporaryDirectory(prefix="xraykit-bench-") as temporary:
        scratch = (arguments.keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        for name in arguments.names or benchmarks:
            print(f"## {name}\n\n{benchmarks[name].__doc__}\n", flush=True)
            print_tables(benchmarks[name].run(scratch, arguments.quick))


main()
