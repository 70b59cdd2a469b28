"""The report on many short GoogleTest tests at -O0, beside the time that ctest takes to run them."""

import os
import shutil
from functools import partial
from pathlib import Path

from .measure import ROOT, XRAYKIT, Job, Row, compare, execute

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
        f"set_tests_properties(t{case} PROPERTIES ENVIRONMENT [[CASE={case};XRAYKIT_DIR={folder}/in/t{case}]])\n"
        for case in range(tests)))


def megabytes(folder: Path) -> str:
    return f"{sum(path.stat().st_blocks for path in folder.rglob('*')) * 512 / 1e6:,.0f} MB"


def fresh(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    os.sync()


def measure(folder: Path, program: Path, tests: int) -> Row:
    describe_tests(folder, program, tests)
    recordings, report, merged = folder / "in", folder / "report", folder / "merged"
    jobs = {"ctest": Job(["ctest", "-Q"], cwd=folder, before=partial(fresh, recordings)),
            "report": Job([XRAYKIT, "report", recordings, "-o", report], before=partial(fresh, report))}
    if tests <= 1000:
        jobs["diff"] = Job([XRAYKIT, "diff", report, report])
        jobs["merge"] = Job([XRAYKIT, "merge", report, "-o", merged], before=partial(fresh, merged))
    costs = dict(zip(jobs, compare(list(jobs.values()), rounds=2 if tests <= 1000 else 1)))
    row = {"Short tests": f"{tests:,}"} | {name: str(costs.get(name, "")) for name in ["ctest", "report", "diff", "merge"]}
    row |= {"report / ctest": f"{costs['report'].seconds / costs['ctest'].seconds:.2f}", "Report on disk": megabytes(report)}
    shutil.rmtree(folder)
    return row


def run(scratch: Path, quick: bool) -> list[Row]:
    program = build(scratch / "report")
    return [measure(scratch / f"report-{tests}", program, tests) for tests in ([10, 100] if quick else [10, 1000, 10_000])]
