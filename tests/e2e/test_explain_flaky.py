"""A test that both passed and failed is called flaky, and its cause is among the first three differences."""

import pytest

from support import reports, tools, tracing


@pytest.fixture(scope="module")
def program(compiler, tmp_path_factory):
    return tools.build(compiler, tmp_path_factory.mktemp("flaky") / "flaky", tracing.PROGRAMS / "flaky.cpp",
                       "-lgtest_main", "-lgtest")


def differences(test):
    return [difference["text"] for difference in test["history"]["differences"][:3]]


def test_planted_causes(program, tmp_path):
    for seed in range(1, 13):
        tools.xraykit("run", "-o", f"runs/{seed:02}", "--", program, "--gtest_shuffle", f"--gtest_random_seed={seed}",
                      status=None, cwd=tmp_path)
    found = {}
    for report in sorted((tmp_path / "runs").iterdir()):
        for name, test in reports.explained(report, "--baseline", tmp_path / "runs").items():
            found.setdefault(name.removeprefix("flaky/"), test)
    assert {test["history"]["kind"] for test in found.values()} == {"flaky"}
    assert (found["Flaky.Race"]["history"]["failing"], found["Flaky.Race"]["history"]["passing"]) == (4, 8)
    assert any("read_balance() (on the thread of deposit(bool) #2) came before the first write_balance(int)" in text
               for text in differences(found["Flaky.Race"]))
    assert differences(found["Flaky.Timer"])[0] == "reached on_timeout(), and under it drop_session()"
    assert differences(found["Flaky.LeftoverFile"])[0] == "reached load_saved_orders()"
    assert differences(found["Order.Victim"])[0] == "ran after flaky/Order.Polluter"
    assert "Nothing that was recorded tells" in found["Flaky.NoTrace"]["history"]["text"]


def test_rounds_and_baselines_in_the_summary(program, tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text(f'add_test(timer "{program}" --gtest_filter=Flaky.Timer)\n')
    summary = tools.xraykit("run", "--", "ctest", "--repeat", "until-fail:5", status=8, cwd=tmp_path).stderr
    assert "timer (round 3) failed an assertion" in summary and "It is flaky: it failed in 1 of 3 runs" in summary
    assert "    reached on_timeout()" in summary and reports.tests(tmp_path / "xray-report")["timer"]["flaky"]
    tools.xraykit("run", "-o", "main", "--", "ctest", "--repeat", "until-fail:2", cwd=tmp_path)
    summary = tools.xraykit("run", "--baseline", "main", "--", "ctest", status=8, cwd=tmp_path).stderr
    assert "It is newly failing" in summary and "    reached on_timeout()" in summary
