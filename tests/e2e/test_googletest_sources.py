"""Debian's GoogleTest sources, unmodified: code that we did not write."""

import pytest

from support import tools
from support.cmake import Project, verdicts

SAMPLES = ["sample1_unittest", "sample6_unittest"]
TESTS = ["googletest-death-test-test", "gtest_no_test_unittest", "gtest_premature_exit_test"]


def run_tests(folder, **options):
    project = Project(folder, source="/usr/src/googletest")
    project.configure("-DBUILD_GMOCK=OFF", "-Dgtest_build_samples=ON", "-Dgtest_build_tests=ON", **options)
    project.build("--target", *SAMPLES, *TESTS)
    return project, verdicts(project.ctest("-R", f"^({'|'.join(TESTS)})$").output)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc", tools.CLANG])
def test_verdicts_are_the_same_on_and_off(tmp_path, compiler):
    _, plain = run_tests(tmp_path / "off", compiler=compiler, switch=None)
    project, traced = run_tests(tmp_path / "on", compiler=compiler)
    assert traced == plain
    statuses = project.statuses()
    assert {name for name in statuses if "/" not in name} == set(TESTS) and set(statuses.values()) == {"passed"}
    assert "googletest-death-test-test/ExitStatusPredicateTest.KilledBySignal" in statuses
    for name in TESTS:
        assert tools.account(project.report / "tests" / name)["testing::UnitTest::Run()"]["count"] >= 1

    tools.run(project.binary / "googletest/sample1_unittest", env={"XRAYKIT_DIR": tmp_path / "sample"})
    assert tools.account(tmp_path / "sample")["Factorial(int)"]["count"] == 8
