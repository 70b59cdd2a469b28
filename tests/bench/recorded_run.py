"""What `xraykit run` and the Meson hooks add, report included, to the same commands run untraced."""

from pathlib import Path

from .measure import PREFIX, XRAYKIT, Job, Row, compare, execute

PROGRAM = """
static int work(int value) { return value + 1; }
int main(void) { for (int round = 0; round < 1000; ++round) work(round); }
"""
PROJECT = """
project('many', 'c')
add_project_dependencies(dependency('xraykit'), language: 'c')
program = executable('program', 'program.c')
foreach number : range({})
  test(number.to_string(), program, args: number.to_string())
endforeach
"""


def row(name: str, untraced: Job, traced: Job) -> Row:
    before, after = compare([untraced, traced], rounds=2)
    return {"Recorded run": name, "Untraced": str(before), "Traced and reported": str(after)}


def workers(folder: Path, count: int) -> Row:
    script = ["sh", "-c", f"seq {count} | xargs -n1 -P2 ./program"]
    return row(f"`run`, {count:,} short processes", Job(script, cwd=folder),
               Job([XRAYKIT, "run", *script], cwd=folder))


def meson_tests(folder: Path, count: int) -> list[Row]:
    (folder / "meson.build").write_text(PROJECT.format(count))
    tests = {}
    for switch in ("off", "xray"):
        build = f"{switch}-{count}"
        execute(Job(["meson", "setup", build], env={"SANITIZER": switch}, cwd=folder))
        execute(Job(["ninja", "-C", build], cwd=folder))
        tests[switch] = ["meson", "test", "--no-rebuild", "-C", build]
    untraced = Job(tests["off"], cwd=folder)
    return [row(f"`meson test`, {count:,} tests", untraced, Job(tests["xray"], cwd=folder)),
            row("The same under `run`", untraced, Job([XRAYKIT, "run", *tests["xray"]], cwd=folder))]


def run(scratch: Path, quick: bool) -> list[Row]:
    folder = scratch / "recorded-run"
    (folder / "subprojects").mkdir(parents=True)
    (folder / "subprojects/xraykit").symlink_to(PREFIX / "share/xraykit/meson")
    (folder / "program.c").write_text(PROGRAM)
    execute(Job([XRAYKIT, "cc", "gcc", "program.c", "-o", "program"], cwd=folder))
    rows = [workers(folder, count) for count in ([10] if quick else [10, 5000])]
    return rows + [row for count in ([10] if quick else [10, 500]) for row in meson_tests(folder, count)]
