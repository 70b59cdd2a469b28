"""Builds small programs, records them and reads back what was recorded."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from support import tools

PROGRAMS = tools.ROOT / "tests/programs/runtime"
HARD_CASES = tools.ROOT / "tests/hard-cases"
# Makes XRay's basic and FDR modes keep every call.
EVERY_CALL = {"XRAY_BASIC_OPTIONS": "func_duration_threshold_us=0",
              "XRAY_FDR_OPTIONS": "func_duration_threshold_us=0:buffer_max=100000"}


def record(folder, *command, status=0, options="", **run_options):
    """Runs a command with XRAYKIT_DIR set to a new folder, and returns that folder."""
    env = {"XRAYKIT_DIR": folder, "XRAYKIT_OPTIONS": options} | run_options.pop("env", {})
    result = tools.run(*command, env=env, status=status, **run_options)
    assert "xraykit" not in result.stderr
    return folder


def counts(*inputs):
    return {name.split("(")[0]: row["count"] for name, row in tools.account(*inputs).items()}


def paths(recordings, value="count"):
    """Each call path, as "main;parse", with its count or self time over all threads."""
    lines = tools.xraykit("stack", recordings, "--all-stacks", "--stack-format=flame", "--aggregate-threads",
                          f"--aggregation-type={value}").stdout.splitlines()
    found = {}
    for line in lines:
        path, number = line.rsplit(" ", 1)
        path = re.sub(r"\([^;]*\)(?=;)", lambda m: m[0] if m[0] == "(pathless calls)" else "", path).rstrip(";")
        found[path] = found.get(path, 0) + int(number)
    return found


@dataclass
class HardCase:
    """A program whose header states its call counts, its status and, optionally, all the paths of some calls."""

    source: Path

    def field(self, name):
        return " ".join(re.findall(rf"^// {name}: (.*)$", self.source.read_text(), re.M))

    def pairs(self, name):
        return {key: int(value) for key, value in (pair.split("=") for pair in self.field(name).split())}

    @property
    def status(self):
        return int(self.field("status"))

    def build(self, compiler, folder, *flags):
        """Returns the command that runs it."""
        flags = [*flags, *self.field("flags").split()]
        program, how = folder / self.source.stem, self.field("lib")
        if not how:
            return [tools.build(compiler, program, *flags, self.source)]
        library = tools.build(compiler, folder / f"lib{self.source.stem}.so", *flags, "-shared", "-fPIC",
                              "-Wl,--no-undefined", self.source.with_suffix(".lib.c"))
        if how == "dlopen":
            return [tools.build(compiler, program, *flags, self.source), library]
        return [tools.build(compiler, program, *flags, self.source, library)]

    def check(self, recordings, tree=True):
        expected, found = self.pairs("expect"), counts(recordings)
        assert {name: found.get(name, 0) for name in expected} == expected
        wanted = self.pairs("paths")
        if wanted and tree:
            leaves = {path.split(";")[-1] for path in wanted}
            found = paths(recordings)
            assert {path: n for path, n in found.items() if n and path.split(";")[-1] in leaves} == wanted


def hard_cases():
    sources = sorted(path for path in HARD_CASES.iterdir() if path.suffix in (".c", ".cpp"))
    return [HardCase(source) for source in sources if ".lib." not in source.name]


def notes(*inputs):
    """What the analyzer says was estimated or lost, by key."""
    document = json.loads(tools.xraykit("account", "--format=json", *inputs).stdout)
    return {note["key"]: note for note in document.get("notes", [])}


def trace_events(source, folder, *options):
    output = folder / "trace.json"
    tools.xraykit("convert", source, "--output-format=trace_event", "-o", output, *options)
    return json.loads(output.read_text())["traceEvents"]


def assert_slices_nest(events):
    open_ends = {}
    for event in (event for event in events if event["ph"] == "X"):
        ends = open_ends.setdefault((event["pid"], event["tid"]), [])
        start, end = round(event["ts"] * 1000), round((event["ts"] + event["dur"]) * 1000)
        while ends and ends[-1] <= start:
            ends.pop()
        assert start <= end and (not ends or end <= ends[-1]), event
        ends.append(end)
