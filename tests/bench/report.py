"""The report on many short GoogleTest tests at -O0, beside the time that ctest takes to run them."""

import os
import shutil
from functools import partial
from pathlib import Path

from .measure import ROOT, XRAYKIT, Cost, Job, Row, compare, execute

GOOGLETEST = Path("/usr/src/googletest/googletest")


def build(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    sources = [ROOT / "tests/projects/report/short_tests.cpp", GOOGLETEST / "src/gtest-all.cc",
               GOOGLETEST / "src/gtest_main.cc"]
    execute(Job([XRAYKIT, "cc", "clang++-22", "-O0", f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include", *sources,
                 "-o", folder / "short_tests"]))
    return folder / "short_tests"


def describe_tests(folder: Path, program: Path, tests: int) -> None:
    """With no hook, so that ctest's time is the tests' alone."""
    folder.mkdir()
    (folder / "CTestTestfile.cmake").write_text("".join(
        f"add_test(t{case} [[{program}]])\n"
        f"set_tests_properties(t{case} PROPERTIES\n"
        f"  ENVIRONMENT [[CASE={case};XRAYKIT_DIR={folder}/in/t{case}]])\n"
        for case in range(tests)))


def megabytes(folder: Path) -> str:
    return f"{sum(path.stat().st_blocks for path in folder.rglob('*')) * 512 / 1e6:,.0f} MB"


def fresh(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    os.sync()


def row_of(tests: int, costs: dict[str, Cost], report: Path) -> Row:
    ratio = f"{costs['report'].seconds / costs['ctest'].seconds:.2f}" if "ctest" in costs else ""
    cells = {name: str(costs.get(name, "")) for name in ["ctest", "report", "diff", "merge"]}
    return {"Short tests": f"{tests:,}", **cells, "report / ctest": ratio, "On disk": megabytes(report)}


def measure(folder: Path, program: Path, tests: int) -> Row:
    describe_tests(folder, program, tests)
    recordings, report, merged = folder / "in", folder / "report", folder / "merged"
    jobs = {"ctest": Job(["ctest", "-Q"], cwd=folder, before=partial(fresh, recordings)),
            "report": Job([XRAYKIT, "report", recordings, "-o", report], before=partial(fresh, report)),
            "diff": Job([XRAYKIT, "diff", report, report]),
            "merge": Job([XRAYKIT, "merge", report, "-o", merged], before=partial(fresh, merged))}
    return row_of(tests, dict(zip(jobs, compare(list(jobs.values()), rounds=2))), report)


def measure_tenfold(folder: Path, tests: int) -> Row:
    """Links each recording in `folder` ten times, which is quicker than running ten times the tests."""
    for test in list((folder / "in").iterdir()):
        for copy in range(1, 10):
            shutil.copytree(test, f"{test}-{copy}", copy_function=os.link)
    report = folder / "report"
    job = Job([XRAYKIT, "report", folder / "in", "-o", report], before=partial(fresh, report))
    return row_of(10 * tests, {"report": compare([job], rounds=1)[0]}, report)


def run(scratch: Path, quick: bool) -> list[Row]:
    folder = scratch / "report"
    program, many = build(folder), 30 if quick else 1000
    rows = [measure(folder / "few", program, 10), measure(folder / "many", program, many),
            measure_tenfold(folder / "many", many)]
    fresh(folder)
    return rows
