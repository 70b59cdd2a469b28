"""How long the report's page takes to open and to answer, for a small suite and a large one."""

import time
from collections.abc import Callable
from pathlib import Path

from support import generated_report
from support.browser import Chromium
from support.report_page import ReportPage

from .measure import XRAYKIT, Job, Row, execute

PATHS_IN_EACH_TEST = 300
ROUNDS = 3
CLICKS = ["Functions", "Fold libraries", "Flame graph", "Bottom-up"]


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(folder: Path, tests: int, functions: int) -> Row:
    suite = generated_report.suite(tests, functions, PATHS_IN_EACH_TEST)
    shard = generated_report.write_shard(folder / "shard", suite)
    execute(Job([XRAYKIT, "merge", shard, "-o", folder / "report"]))
    index = folder / "report/index.html"
    with Chromium() as browser:
        opening = min(seconds(lambda: ReportPage(browser, index)) for _ in range(ROUNDS))
        page = ReportPage(browser, index)
        clicks = {text: f"{seconds(lambda: page.click(text)):.2f} s" for text in CLICKS}
    return {"Page": f"{tests:,} tests, {functions:,} functions",
            "Size": f"{index.stat().st_size / 1e6:.1f} MB", "Open": f"{opening:.2f} s"} | clicks


def run(scratch: Path, quick: bool) -> list[Row]:
    sizes = [(20, 500)] if quick else [(20, 500), (2000, 50_000)]
    return [measure(scratch / f"page-{tests}", tests, functions) for tests, functions in sizes]
