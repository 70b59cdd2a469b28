"""What `xraykit cc` adds to a compiler's time, and the switch to cmake's and ctest's."""

import shutil
from pathlib import Path

from .measure import PREFIX, XRAYKIT, Job, Row, best_seconds, execute

PROJECT = """
cmake_minimum_required(VERSION 4.4)
project(many LANGUAGES C)
enable_testing()
foreach(index RANGE 1 {targets})
  add_library(library${{index}} STATIC main.c)
endforeach()
add_executable(main main.c)
foreach(index RANGE 1 {tests})
  add_test(NAME test${{index}} COMMAND main)
endforeach()
"""


def row(step: str, plain: Job, traced: Job, rounds: int) -> Row:
    off, on = best_seconds([plain, traced], rounds)
    return {"Step": step, "Plain": f"{off * 1000:,.1f} ms", "With xraykit": f"{on * 1000:,.1f} ms"}


def compiler_rows(source: Path, compiler: str) -> list[Row]:
    object_file, program = source.with_suffix(".o"), source.with_suffix("")
    steps: dict[str, list[str | Path]] = {"compile": ["-g", "-c", source, "-o", object_file],
                                          "compile and link": ["-g", source, "-o", program]}
    return [row(f"{compiler}: {step} one line", Job([compiler, *flags]), Job([XRAYKIT, "cc", compiler, *flags]), 10)
            for step, flags in steps.items()]


def cmake_rows(folder: Path, targets: int, tests: int) -> list[Row]:
    (folder / "CMakeLists.txt").write_text(PROJECT.format(targets=targets, tests=tests))
    module = f"-DCMAKE_PROJECT_INCLUDE={PREFIX}/share/xraykit/cmake/XRayKit.cmake"
    off, on = folder / "off", folder / "on"
    configure = row(
        f"cmake: {targets:,} targets",
        Job(["cmake", "-G", "Ninja", "-S", folder, "-B", off], before=lambda: shutil.rmtree(off, True)),
        Job(["cmake", "-G", "Ninja", "-S", folder, "-B", on, module, "-DSANITIZER=xray"],
            before=lambda: shutil.rmtree(on, True)), 2)
    for build in (off, on):
        execute(Job(["cmake", "--build", build, "--target", "main"]))
    return [configure, row(f"ctest: {tests:,} tests, with the report", Job(["ctest"], cwd=off),
                           Job(["ctest"], cwd=on), 2)]


def run(scratch: Path, quick: bool) -> list[Row]:
    folder = scratch / "build-hooks"
    folder.mkdir(parents=True)
    (folder / "main.c").write_text("int main(void) { return 0; }\n")
    rows = compiler_rows(folder / "main.c", "gcc") + compiler_rows(folder / "main.c", "clang-22")
    for targets, tests in [(10, 20)] if quick else [(10, 20), (1000, 2000)]:
        rows += cmake_rows(folder, targets, tests)
    return rows
