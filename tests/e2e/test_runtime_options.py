"""XRAYKIT_OPTIONS, the annotation header and the test framework listeners."""

import json

import pytest

from support import tools, tracing

INCLUDE = f"-I{tools.PREFIX / 'include'}"
EXACT_MODES = {"recorder": {}} | {mode: {"XRAY_OPTIONS": f"xray_mode=xray-{mode}", **tracing.EVERY_CALL}
                                  for mode in ("basic", "fdr", "profiling")}


@pytest.fixture(scope="module")
def annotated(compiler, tmp_path_factory):
    return tools.build(compiler, tmp_path_factory.mktemp("annotated") / "annotated", INCLUDE,
                       tracing.PROGRAMS / "annotated.cpp")


@pytest.mark.parametrize("mode", EXACT_MODES)
def test_spans_pauses_and_untraced_functions(annotated, mode, tmp_path):
    found = tracing.paths(tracing.record(tmp_path, annotated, env=EXACT_MODES[mode]))
    assert found["main;load"] == found["main;load;leaf"] == 3
    assert "main;app::work" in found
    assert not [path for path in found if "hidden" in path or "while_paused" in path]
    if mode in ("recorder", "profiling"):
        assert found["main;phase;leaf"] == 1 and tracing.counts(tmp_path)["phase"] == 1


def test_marks_reach_the_trace(annotated, tmp_path):
    events = tracing.trace_events(tracing.record(tmp_path / "recordings", annotated), tmp_path)
    assert [event["name"] for event in events if event["ph"] in "iI"] == ['half "way"']


@pytest.mark.parametrize("language", [["-xc", "-std=c89"], ["-xc++", "-std=c++11"]], ids=["c", "c++"])
def test_the_header_is_harmless_without_the_switch(compiler, language, tmp_path):
    source = '#include <xraykit/xraykit.h>\nint main(void) { xraykit_mark("m"); xraykit_pause(); return 0; }\n'
    tools.run(compiler, *language, INCLUDE, "-Wall", "-Wextra", "-pedantic", "-Werror", "-", "-o", tmp_path / "plain",
              input=source)
    assert not tracing.record(tmp_path / "recordings", tmp_path / "plain").exists()


@pytest.mark.parametrize("mode", EXACT_MODES)
@pytest.mark.parametrize("options", ["exclude=vendor::*", "include=app::* 'include=main'"])
def test_callees_hang_under_the_nearest_kept_caller(annotated, mode, options, tmp_path):
    found = tracing.paths(tracing.record(tmp_path, annotated, options=options, env=EXACT_MODES[mode]))
    assert [count for path, count in found.items() if path.endswith("app::work;app::callback")] == [2000]
    assert not [path for path in found if "vendor" in path]


def test_each_cause_of_an_empty_recording_has_its_message(annotated, compiler, tmp_path):
    filtered = tracing.record(tmp_path / "filtered", annotated, "x", options="include=nothing")
    assert not [name for name in tracing.counts(filtered) if name not in ("load", "phase")]
    plain = tracing.HARD_CASES / "plain.c"
    program = tools.build(compiler, tmp_path / "plain", plain)
    assert "filter_matched_nothing" in tracing.notes(tracing.record(tmp_path / "none", program, options="include=x"))
    tools.run(compiler, "-c", plain, "-o", tmp_path / "plain.o")
    program = tools.build(compiler, tmp_path / "linked-only", tmp_path / "plain.o")
    assert "no_instrumentation" in tracing.notes(tracing.record(tmp_path / "linked", program))


@pytest.mark.parametrize("options, words", [
    ("timeing=all", ["timeing", "did you mean 'timing'"]),
    ("timing=some", ["timing", "sampled or all", "some"]),
    ("max_size=1", ["max_size", "65536"]),
    ("help=1", ["timing=", "exclude=", "max_size="]),
])
def test_a_mistake_gets_a_message_and_the_program_runs(annotated, options, words, tmp_path):
    result = tools.run(annotated, env={"XRAYKIT_DIR": tmp_path, "XRAYKIT_OPTIONS": options})
    assert all(word in result.stderr for word in words)
    assert tracing.counts(tmp_path)["app::callback"] == 2000


def test_options_as_people_type_them(annotated, tmp_path):
    rows = tools.account(tracing.record(tmp_path, annotated, options='\tTiming="ALL"\r\n  max_size=16MB \n'))
    assert rows["app::callback()"]["timed"] == 2000


@pytest.mark.parametrize("source, libraries, expected", [
    ("gtest_cases.cpp", ["-lgtest", "-lgtest_main"], {"Suite.Three": 3, "Suite.FiveInAThread": 5}),
    ("doctest_cases.cpp", [], {"three": 3, "two subcases": 2}),
], ids=["gtest", "doctest"])
def test_a_listener_reports_case_by_case(source, libraries, expected, tmp_path):
    program = tools.build(tools.CLANG, tmp_path / "cases", INCLUDE, tracing.PROGRAMS / source, *libraries)
    report = tmp_path / "report"
    tools.xraykit("report", tracing.record(tmp_path / "recordings", program), "-o", report)
    tests = json.loads((report / "summary.json").read_text())["tests"]
    for name, calls in expected.items():
        (test,) = [test for test in tests if test["name"].endswith(name)]
        assert tracing.counts(report / test["directory"])["probe"] == calls
    whole = tracing.counts(report)
    assert (whole["probe"], whole["main"] if "main" in whole else 1) == (sum(expected.values()), 1)
    assert whole.get("fatal", 0) == ("gtest" in source)
