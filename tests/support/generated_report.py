"""Reports of a size or shape that would take too long to get from real tests."""

import gzip
import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

STRING = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"


@dataclass
class CallPath:
    parent: int  # Paths are numbered from 1, in depth-first order; 0 is the root.
    function: dict[str, Any]
    calls: int
    self_ns: int
    timed: int | None = None  # Of its calls. By default, all.


def function(number: int) -> dict[str, Any]:
    """Half are plain project code, a quarter its templates, and a quarter the standard library's."""
    module = f"module{number % 97}"
    argument = f"{module}::Record{number}<{STRING}, std::vector<{STRING}, std::allocator<{STRING} > > >"
    name, file = [
        (f"{module}::Widget{number // 50}::update{number}({STRING} const&, int)", f"src/{module}.cpp"),
        (f"{module}::step{number}(int)", f"src/{module}.cpp"),
        (f"void {module}::visit<{argument} >({argument} const&)", f"src/{module}.h"),
        (f"std::vector<{argument}, std::allocator<{argument} > >::size() const", "/include/c++/12/vector"),
    ][number % 4]
    return {"symbol": f"_Z{number}", "name": name, "file": file, "line": 1 + number % 900}


def profile(name: str, paths: list[CallPath]) -> dict[str, Any]:
    """A test's profile.json, with one span on the timeline for each path."""
    totals = [0] + [path.self_ns for path in paths]
    for number in range(len(paths), 0, -1):
        totals[paths[number - 1].parent] += totals[number]
    functions: dict[str, dict[str, Any]] = {}
    ids: dict[str, int] = {}
    nodes, timeline, depths, next_start = [], [], [-1], [1]
    for path, total in zip(paths, totals[1:]):
        symbol, each = path.function["symbol"], total // path.calls
        id_ = ids.setdefault(symbol, len(ids))
        functions.setdefault(symbol, path.function | {"latency": []})["latency"].append([each, path.calls])
        nodes.append([path.parent, id_, path.calls, path.timed or path.calls, 0, total, 0, each, each])
        depths.append(depths[path.parent] + 1)
        timeline.append([next_start[path.parent], total, id_, depths[-1]])
        next_start.append(next_start[path.parent])
        next_start[path.parent] += total
    return {"format": "xraykit-profile", "version": 1,
            "test": {"name": name, "status": "passed", "duration_ns": totals[0]},
            "processes": [{"name": name, "pid": 1, "ending": "exit", "start_ns": 1, "end_ns": 1 + totals[0]}],
            "functions": list(functions.values()),
            "threads": [{"tid": 1, "nodes": nodes, "timeline": timeline}]}


def cycle(name: str, length: int, depth: int) -> dict[str, Any]:
    """A test in which `length` functions call each other in a ring."""
    ring = [function(number) for number in range(length)]
    return profile(name, [CallPath(level, ring[level % length], 1, 100) for level in range(depth)])


def suite(tests: int, functions: int, paths_each: int) -> Iterator[dict[str, Any]]:
    """Tests that call every function between them. Their trees share few paths, which is the costly case."""
    chance = random.Random(1)
    table = [function(number) for number in range(functions)]
    for test in range(tests):
        paths, open_paths = [CallPath(0, table[0], 1, 1000)], [1]
        own = range(test, functions, tests)
        for number in [*own, *chance.choices(range(functions), k=paths_each - len(own))]:
            del open_paths[max(1, len(open_paths) - chance.choice([0, 0, 0, 1, 1, 4])):]
            calls = int(chance.paretovariate(0.7)) % 100_000 + 1
            paths.append(CallPath(open_paths[-1], table[number], calls, calls * chance.randrange(20, 2000)))
            open_paths.append(len(paths))
        yield profile(f"Suite{test // 20}.Case{test}", paths)


def write_shard(folder: Path, profiles: Iterable[dict[str, Any]]) -> Path:
    """Just the files that `xraykit merge` makes a whole report from."""
    tests = []
    (folder / "tests").mkdir(parents=True)
    for number, stored in enumerate(profiles):
        tests.append(stored["test"] | {"directory": f"tests/{number}"})
        directory = folder / tests[-1]["directory"]
        directory.mkdir(parents=True)
        (directory / "profile.json.gz").write_bytes(gzip.compress(json.dumps(stored).encode(), 1))
    (folder / "summary.json").write_text(json.dumps({"version": 1, "tests": tests, "functions": []}))
    return folder
