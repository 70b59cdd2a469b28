"""The gate with several baselines: quiet on unchanged reruns, and loud on planted changes."""

import json
import random

import pytest

from support import cmake, generated_report, reports, tools

# `work STEADY POLLS` calls steady() and poll_once() that often.
SOURCE = """
#include <stdlib.h>
static void steady(void) {}
static void poll_once(void) {}
int main(int argc, char** argv) {
  for (int i = atoi(argv[1]); i > 0; --i) steady();
  for (int i = atoi(argv[2]); i > 0; --i) poll_once();
  return 0;
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = tmp_path_factory.mktemp("gate") / "work.c"
    source.write_text(SOURCE)
    return tools.build("gcc", source.with_suffix(""), source)


def diff(old, new, *options, status):
    return json.loads(tools.xraykit("diff", old, new, "--format=json", *options, status=status).stdout)["gate"]


def test_what_varies_is_held_to_its_range_and_the_rest_to_the_limit(program, tmp_path):
    def run(steady, polls):
        recordings = tmp_path / f"in-{steady}-{polls}"
        reports.make(reports.record(recordings, program, {"serve": [steady, polls]}), tmp_path / "new")
        return tmp_path / "new"

    kept = tmp_path / "kept"
    polls = random.Random(18).sample(range(5000, 15000), 18)
    for count in polls[:7]:
        tools.xraykit("keep", run(10000, count), kept)
    assert len(list(kept.iterdir())) == 5
    for count in polls[7:]:
        text = tools.xraykit("diff", kept, run(10000, count), "--fail-on=calls=5%").stdout
        assert "poll_once" in text.partition("nsteady")[2]
    for new, culprit in [((11000, 15001), "steady"), ((10000, 200000), "poll_once")]:
        assert diff(kept, run(*new), "--fail-on=calls=5%", status=1)["breaches"][0]["function"] == culprit
    diff(kept, tmp_path / "new", "--fail-on=calls=5%", "--ignore-function=poll_*", status=0)


def made_up_report(folder, tests):
    """`tests` has, for each test and function, its calls and its milliseconds of CPU time."""
    profiles = [generated_report.profile(test, [
        generated_report.CallPath(0, generated_report.function(number), calls, int(ms * 1e6))
        for number, (calls, ms) in enumerate(each)]) | {"holdups": []} for test, each in tests.items()]
    return reports.merged(folder, profiles).parent


def timed_report(folder, times):
    return made_up_report(folder, {test: [(1, ms) for ms in each] for test, each in times.items()})


def test_a_jump_in_one_restless_test_is_chance_and_one_in_most_is_a_change(tmp_path):
    chance = random.Random(18)

    def report(name, **shared):
        """Every test calls step0. In all but the calm one, twelve more functions vary."""
        return made_up_report(tmp_path / name, {
            test: [(shared.get(test, 10_000), 1)] + [(50_000 + (test != "calm") * chance.randrange(999), 1)
                                                     for _ in range(12)] for test in ("a", "b", "c", "calm")})
    baselines = [report(f"old{number}") for number in range(5)]

    def breaches(name, **shared):
        result = tools.xraykit("diff", *baselines, report(name, **shared), "-f", "json", "--fail-on=calls=5%",
                               status=None)
        return {each["test"] for each in json.loads(result.stdout)["gate"]["breaches"] if each["function"]}
    assert breaches("lone", a=11_000) == set()
    assert breaches("most", a=11_000, b=11_000, c=11_000) == {"a", "b", "c"}
    assert breaches("large", a=90_000) == {"a"}
    assert breaches("calm", calm=11_000) == {"calm"}


def test_cpu_time_allows_for_a_machine_that_is_slower_throughout(tmp_path):
    usual = [400, 300, 200, 150, 100]
    old = timed_report(tmp_path / "old", {"a": usual, "b": usual})
    slower = [ms * 1.8 for ms in usual]
    diff(old, timed_report(tmp_path / "slower", {"a": slower, "b": slower}), "--fail-on=cpu=20%", status=0)
    planted = timed_report(tmp_path / "planted", {"a": slower, "b": [slower[0], slower[1] * 1.5, *slower[2:]]})
    first = diff(old, planted, "--fail-on=cpu=20%", status=1)["breaches"][0]
    assert (first["test"], first["measure"]) == ("b", "cpu_ns") and "step1" in first["function"]
    diff(old, planted, "--fail-on=cpu=20%", "--ignore-test=b*", status=0)


def test_a_stall_that_a_neighbour_had_in_the_baselines_is_no_alarm(tmp_path):
    def gate(name, stall, grown, status):
        baselines = [timed_report(tmp_path / f"{name}{run}", {"a": [20, 90 + stall * (run == 1), 400, 300, 200]})
                     for run in range(5)]
        new = timed_report(tmp_path / name, {"a": [grown, 90, 400, 300, 200]})
        tools.xraykit("diff", *baselines, new, "--fail-on=cpu=25%", status=status)
    gate("quiet", 0, 45, status=1)
    gate("stalls", 25, 45, status=0)
    gate("far", 500, 70, status=1)


def test_a_spin_that_one_baseline_had_may_be_far_longer(tmp_path):
    def report(name, spins):
        return made_up_report(tmp_path / name, {"a": [(400, 1)] + [(spins, 1)] * (spins != 0)})
    baselines = [report(f"old{run}", spins) for run, spins in enumerate([0, 0, 0, 200, 0])]
    for spins, status in [(2000, 0), (20_000, 1)]:
        tools.xraykit("diff", *baselines, report(f"new{spins}", spins), "--fail-on=calls=5%", status=status)


@pytest.mark.parametrize("others, status", [(70, 0), (100, 1)], ids=["moved", "grew"])
def test_sampled_time_that_only_moved_between_functions_is_no_alarm(tmp_path, others, status):
    def report(name, *times):
        profile = generated_report.profile("a", [
            generated_report.CallPath(0, generated_report.function(4 * number), 1000, ms * 10**6, timed=10)
            for number, ms in enumerate(times)])
        return reports.merged(tmp_path / name, [profile | {"holdups": []}]).parent
    baselines = [report(f"old{run}", 1, 100 + run, 50, 50, 50) for run in range(5)]
    tools.xraykit("diff", *baselines, report("new", 31, others, 50, 50, 50), "--fail-on=cpu=25%", status=status)


def test_the_switch_takes_a_folder_of_baselines_and_globs(tmp_path):
    project = cmake.Project(tmp_path).write("""
        add_executable(work work.c)
        add_test(NAME varies COMMAND sh -c "$<TARGET_FILE:work> $VARIES")
        add_test(NAME stress COMMAND sh -c "$<TARGET_FILE:work> $STRESS")
    """)
    project.configure()
    project.build()
    for calls in (1000, 2000, 1000):
        project.ctest(env={"VARIES": calls, "STRESS": 1000})
        tools.xraykit("keep", project.report, tmp_path / "kept")
    project.reconfigure(f"-DXRAYKIT_BASELINE={tmp_path}/kept", "-DXRAYKIT_FAIL_ON=calls=5%",
                        "-DXRAYKIT_IGNORE_TEST=str*")
    project.ctest(env={"VARIES": 2500, "STRESS": 9000})
    assert project.ctest(env={"VARIES": 90000, "STRESS": 1000}, status=None).returncode != 0


def test_a_run_of_only_skipped_or_ignored_tests_passes(program, tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text(f"""add_test(works {program} 1 1)
        add_test(skips sh -c "{program} 1 1; exit 77")
        set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)""")
    for name in ("works|skips", "skips", "works"):
        tools.xraykit("run", "-o", name, "--", "ctest", "-R", name, cwd=tmp_path)
    diff(tmp_path / "works|skips", tmp_path / "skips", "--fail-on=calls=5%", status=0)
    diff(tmp_path / "works|skips", tmp_path / "works", "--fail-on=calls=5%", "--ignore-test=works", status=0)


def test_one_failing_case_leaves_the_gate_on_for_the_others(tmp_path):
    source = tmp_path / "t.cpp"
    source.write_text("""
        #include <gtest/gtest.h>
        void step() {}
        TEST(S, Fails) { EXPECT_EQ(getenv("WORSE"), nullptr); }
        TEST(S, Works) { for (int i = getenv("WORSE") ? 2000 : 1000; i > 0; --i) step(); }""")
    program = tools.build("gcc", tmp_path / "t", source, "-lgtest_main", "-lgtest")
    tools.xraykit("run", "-o", tmp_path / "old", "--", program)
    tools.xraykit("run", "-o", tmp_path / "new", "--", program, env={"WORSE": 1}, status=1)
    first = diff(tmp_path / "old", tmp_path / "new", "--fail-on=calls=5%", status=1)["breaches"][0]
    assert (first["test"], first["function"]) == ("t/S.Works", "step()")
