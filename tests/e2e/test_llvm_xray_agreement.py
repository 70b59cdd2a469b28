"""xraykit against llvm-xray, on LLVM's own test data and on seeded random traces."""

import re

import pytest

from support import tools
from support import xray_logs as logs
from support.llvm_xray import LLVM_XRAY, assert_agrees, assert_same_output, needs_llvm_xray, output

pytestmark = needs_llvm_xray

CASES = tools.SHARED / "llvm-xray-cases"
# Where llvm-xray needs flags to give the right answer, and xraykit does not.
REPAIRED = {"account-exit-mismatch-empty-stack-error-1": ["-k"], "account-keep-going": ["-d"],
            "account-exit-mismatch-non-empty-stack-error-1": ["-k"]}


def llvm_cases():
    if not CASES.is_dir():
        return [pytest.param(None, None, None, marks=pytest.mark.skip(reason=f"{CASES} is absent"))]
    rows = [line.split("\t") for line in (CASES / "cases.tsv").read_text().splitlines()]
    return [pytest.param(name, words.split(), int(status), id=name) for name, words, status in rows]


@pytest.mark.parametrize("name, arguments, status", llvm_cases())
def test_llvms_own_cases(name, arguments, status):
    our_status, ours = output(tools.XRAYKIT, *arguments, cwd=CASES)
    if name == "stack-keep-going-1":
        assert our_status == 0 and "Unique Stacks: 1" in ours
        return
    assert our_status == (0 if name in REPAIRED else status)
    if our_status != 0 or not arguments:
        return
    if arguments[0] == "graph-diff":  # llvm-xray ignores the map here.
        ours = re.sub(r"@\((\w+)\)", lambda address: f"#{int(address[1], 16)}", ours)
    _, theirs = output(LLVM_XRAY, *arguments, *REPAIRED.get(name, []), cwd=CASES)
    if name == "stack-multithread-2":  # In one path it shows the root's figures for a single thread.
        theirs = theirs.replace(f"{2:12} {674:16}", f"{3:12} {1348:16}")
    if name.startswith("account-simple-sorting"):
        assert sorted(ours.splitlines()) == sorted(theirs.splitlines())
        column = {"count": 1, "min": 2, "max": 6, "sum": 7}[arguments[7]] if "-s" in arguments else 0
        ours, theirs = ([re.findall(r"[\d.]+", row)[column] for row in text.splitlines()[2:]]
                        for text in (ours, theirs))
    assert_same_output(arguments, ours, theirs)


WRITERS = {"basic": logs.basic_log, "fdr": logs.fdr_log, "yaml": logs.yaml_trace}


@pytest.mark.parametrize("seed", range(12 if tools.ALL else 2))
@pytest.mark.parametrize("form", WRITERS)
def test_random_traces(tmp_path, form, seed):
    log, other = tmp_path / "log", tmp_path / "other"
    rate = [2_601_000_000, 10**9, 1000][seed % 3]
    log.write_bytes(WRITERS[form](logs.random_records(seed, calls=400, threads=1 + seed % 3), rate))
    other.write_bytes(WRITERS[form](logs.random_records(seed + 100, calls=200, threads=1), rate))
    statistic = ["med", "sum", "90p", "count", "99p", "max", "min"][seed % 7]
    decorations = [word for flag in ("-e", "-c", "-v", "-b") for word in (flag, statistic)]
    assert_agrees("account", log, "-f", "csv")
    assert_agrees("account", log, "-recursive-calls-only")
    assert_agrees("account", log, "--top=3", "--sort=sum", "--sortorder=dsc")
    assert_agrees("stack", log)
    assert_agrees("stack", log, "-per-thread-stacks")
    assert_agrees("stack", log, other, "--all-stacks", "--stack-format=flame", "--aggregation-type=count")
    assert_agrees("graph", log, *decorations)
    assert_agrees("graph-diff", log, other, *decorations)
    assert_agrees("convert", log, "-f", "trace_event")
    if form == "fdr":
        assert_agrees("fdr-dump", log)
        assert_agrees("fdr-dump", "-verify", log)
    else:  # Records of one time from different FDR threads come in hash order.
        assert_agrees("convert", log, "-f", "yaml")
        assert_agrees("convert", log, "-f", "yaml", "--sort=false")
        assert_agrees("convert", log)


@pytest.mark.parametrize("version", range(1, 6))
def test_each_fdr_version(tmp_path, version):
    items = logs.random_records(version, calls=30, threads=1)
    items.append(logs.Record(logs.CUSTOM, 0, items[-1].tsc + 1, payload=b"it's\0\x01"))
    items += logs.records(f"+1@{2**33} -1@{2**34}")
    log = tmp_path / "log"
    log.write_bytes(logs.fdr_log(items, version=version))
    assert_agrees("convert", log, "-f", "yaml")
    assert_agrees("fdr-dump", log)
    assert_agrees("fdr-dump", "-verify", log)


@pytest.mark.parametrize("form", ["basic", "fdr"])
def test_a_log_of_many_batches(tmp_path, form):
    log = tmp_path / "log"
    log.write_bytes(WRITERS[form](logs.random_records(5, calls=25_000, threads=2)))
    assert_agrees("account", log, "-f", "csv")
    assert_agrees("graph", log, "-e", "99p", "-v", "med")
    assert_agrees("convert", log, "-f", "trace_event")
    if form == "basic":
        assert_agrees("convert", log)
