"""Makes and reads report folders."""

import gzip
import json

from support import generated_report, tools

INVENTORY = tools.ROOT / "tests/projects/report/inventory.cpp"
TEST_FILES = {"account.txt", "account.json", "stacks.txt",
              "trace.json.gz", "time-trace.json", "profile.json.gz"}


def record(folder, program, tests, env=None):
    """Runs `program` once for each test, with that test's arguments, into a subfolder of its name."""
    for name, arguments in tests.items():
        tools.run(program, *arguments, env={"XRAYKIT_DIR": folder / name} | (env or {}), status=None)
    return folder


def make(recordings, output, *options, **how):
    return tools.xraykit("report", recordings, "-o", output, f"--project-root={tools.ROOT}", *options, **how)


def content(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def load(path):
    return json.loads(content(path))


def tests(report):
    return {test["name"]: test for test in load(report / "summary.json")["tests"]}


def folder_of(report, test):
    return report / tests(report)[test]["directory"]


def counts(report, test=None):
    """Calls by function name, of one test or of the run."""
    path = folder_of(report, test) / "account.json" if test else report / "summary.json"
    by_name = {}
    for row in load(path)["functions"]:
        by_name[row["name"]] = by_name.get(row["name"], 0) + row["count"]
    return {name: count for name, count in by_name.items() if count}


def explained(report, *arguments):
    """What `xraykit explain` says of each test, by name and in its order."""
    document = json.loads(tools.xraykit("explain", "--format=json", report, *arguments).stdout)
    return {test["name"]: test for test in document["tests"]}


def plain_name(function):
    return function.replace("(anonymous namespace)::", "").split("(")[0]


def merged(folder, profiles):
    """The page of a whole report of generated profiles."""
    tools.xraykit("merge", generated_report.write_shard(folder / "shard", profiles), "-o", folder / "report")
    return folder / "report/index.html"
