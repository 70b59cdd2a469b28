"""A binary that holds many test cases is reported case by case."""

import pytest

from support import reports, tools

CASES = ["Walk.Quickly", "Walk.OnAThread", "Walk.OffACliff", "Walk.Home"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return tools.build(tools.CLANG, tmp_path_factory.mktemp("cases") / "walk", f"-I{tools.PREFIX}/include",
                       tools.ROOT / "tests/projects/report/cases.cpp", "-lgtest", "-lgtest_main")


def test_cases_are_tests_of_their_own_and_nothing_counts_twice(program, tmp_path):
    recordings, report = reports.record(tmp_path / "in", program, {"walk": []}), tmp_path / "out"
    assert "1 test with 4 cases" in reports.make(recordings, report).stdout
    assert set(reports.tests(report)) == {"walk"} | {f"walk/{case}" for case in CASES}
    assert [reports.counts(report, f"walk/{case}").get("step(int)") for case in CASES] == [300, 1, None, 1]
    assert reports.counts(report, "walk/Walk.OffACliff")["give_up()"] == 1
    assert "step(int)" not in reports.counts(report, "walk")

    def figures(rows):
        return {row["name"]: (row["count"], row["total_ns"], row["self_ns"], row["p90_ns"]) for row in rows}

    tools.xraykit("merge", report, "-o", tmp_path / "merged")
    unsplit = figures(tools.account(recordings).values())
    for whole in [report, tmp_path / "merged"]:
        assert figures(tools.account(whole).values()).keys() == unsplit.keys()
        summed = figures(reports.load(whole / "summary.json")["functions"])
        for name in ["step(int)", "Walk_Quickly_Test::TestBody()", "Walk.Home"]:
            assert summed[name] == unsplit[name]


@pytest.mark.parametrize("crash, statuses", [({}, ["passed"] * 4), ({"CRASH": "1"}, ["passed"] * 3 + ["failed"])])
def test_only_the_case_that_crashed_has_failed(program, tmp_path, crash, statuses):
    tools.xraykit("run", "-o", tmp_path / "out", "--", program, env=crash, status=134 if crash else 0)
    tests = reports.tests(tmp_path / "out")
    assert [tests[f"walk/{case}"]["status"] for case in CASES] == statuses
    stops = [line for line in (tmp_path / "out/summary.txt").read_text().splitlines() if "crashed" in line]
    assert stops[:1] == (["walk/Walk.Home crashed with SIGABRT:"] if crash else [])
