"""build-trace on real builds, against the compiler's own traces."""

import json
import os
import shutil

import pytest

from support import time_traces, tools
from support.browser import open_in_speedscope
from support.cmake import Project

LISTS = """
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "${LEAVE_OUT}\\\\.cpp")
    add_executable(app ${sources})
"""
FILES = {
    "heavy.h": """
        #pragma once
        #include <cstddef>
        template <int N> struct Chain : Chain<N - 1> {};
        template <> struct Chain<0> { static constexpr int value = 0; };
    """,
    "wrapper.h": '#include "heavy.h"\n',
    "one.cpp": '#include "heavy.h"\nint one(int n) { return n * Chain<40>::value; }\n',
    "two.cpp": '#include "wrapper.h"\nint two(int n) { return n * Chain<2>::value; }\n',
    "spare.cpp": '#include "wrapper.h"\nint spare() { return 3; }\n',
    "main.cpp": "int main() {}\n",
}
SOURCES = ["main.cpp", "one.cpp", "spare.cpp", "two.cpp"]
FLAGS = ["-O1", "-ftime-trace", "-ftime-trace-granularity=0"]


def build(folder, compiler=tools.CLANG, generator="Ninja"):
    project = Project(folder / "a project").write(LISTS, FILES, languages="CXX")
    # With these flags, CMake's look at the compiler leaves a trace in the current folder.
    project.configure("-DLEAVE_OUT=none", "-DCMAKE_EXPORT_COMPILE_COMMANDS=OFF",
                      f"-DCMAKE_CXX_FLAGS={' '.join(FLAGS) if 'clang' in compiler else ''}",
                      compiler=compiler, switch=None, module=None, generator=generator, cwd=folder)
    project.build("-j2")
    return project


def summarise(folder, *arguments, root=None, **options):
    root = root or folder.parent / "source"
    result = tools.xraykit("build-trace", folder, "--format=json", "--project-root", root, *arguments,
                           **options)
    return json.loads(result.stdout) | {"stderr": result.stderr}


def by_name(rows):
    return {row["name"]: row for row in rows}


def steps_in(timeline):
    return [span.name.split()[0] for span in time_traces.roots(timeline)]


def traced(summary):
    return sorted(row["name"] for row in summary["files"] if "frontend_ns" in row)


@pytest.fixture(scope="module", params=[name for name in tools.COMPILERS if "clang" in name])
def project(request, tmp_path_factory):
    return build(tmp_path_factory.mktemp("built"), request.param)


def traces_of(project):
    return sorted(project.binary.glob("CMakeFiles/app.dir/*.json"))


def test_totals_are_clangs_own(project):
    summary = summarise(project.binary)
    time, count = time_traces.totals(*traces_of(project))
    assert {row["name"]: (row["total_ns"], row["count"]) for row in summary["totals"]} == {
        name: (time[name] * 1000, count[name]) for name in time}
    assert summary["frontend_ns"] == time["Frontend"] * 1000
    assert summary["backend_ns"] == time["Backend"] * 1000
    assert (traced(summary), summary["stderr"]) == (SOURCES, "")
    passes = by_name(summary["passes"])
    assert passes["InstCombinePass"]["total_ns"] == time["InstCombinePass"] * 1000
    assert any("Instruction Selection" in name for name in passes)
    assert not [name for name in passes if "Adaptor" in name or "PassManager" in name or name == "RunPass"]


def test_templates_functions_and_headers(project):
    summary = summarise(project.binary)
    templates, family = by_name(summary["templates"]), by_name(summary["template_families"])["Chain<...>"]
    assert (templates["Chain<40>"]["count"], templates["Chain<2>"]["count"], family["count"]) == (1, 2, 42)
    spans = [span for trace in traces_of(project) for span in time_traces.spans(trace)]
    in_two = next(span for span in time_traces.spans(traces_of(project)[-1]) if span.detail == "Chain<2>")
    assert family["total_ns"] == templates["Chain<40>"]["total_ns"] + (in_two.end - in_two.start) * 1000
    assert by_name(summary["functions"])["one(int)"]["file"] == "one.cpp"

    heavy = by_name(summary["headers"])["heavy.h"]
    assert heavy["total_ns"] == 1000 * sum(span.end - span.start for span in spans
                                           if span.name == "Source" and span.detail.endswith("/heavy.h"))
    chains = sorted((chain["count"], chain["via"]) for chain in heavy["chains"])
    assert chains == [(1, []), (2, ["wrapper.h"])]
    text = tools.xraykit("build-trace", project.binary).stdout
    for words in ["4 files compiled", "source/heavy.h (included 3 times", "2x via wrapper.h", "Chain<...>"]:
        assert words in text


def test_the_timeline_has_a_lane_for_each_parallel_job(project):
    output = project.binary / "build.json"
    before = summarise(project.binary, "-o", output, env={"XRAYKIT_TIME_TRACE_GRANULARITY": "0"})
    *compilations, link = time_traces.roots(output)
    assert sorted(span.name for span in compilations) == [f"Compile {source}" for source in SOURCES]
    assert link.name.startswith("Link ") and link.start >= max(span.end for span in compilations)
    assert {span.lane for span in compilations} == {1, 2}
    one = next(span for span in compilations if span.detail == "one.cpp")
    inside = {(span.name, span.detail.split("/")[-1]) for span in one.descendants()}
    assert {("Source", "heavy.h"), ("InstantiateClass", "Chain<40>"), ("OptFunction", "_Z3onei")} <= inside
    assert time_traces.totals(output) == time_traces.totals(*traces_of(project))
    assert summarise(project.binary) == before, "the merged file is no compiler's trace"
    assert {"ExecuteCompiler", "Frontend"} <= set(open_in_speedscope(output))


def test_the_timeline_keeps_the_longest_spans_within_its_budget(project, tmp_path):
    summary = summarise(project.binary, "-o", tmp_path / "build.json.gz", "--granularity=0", "--budget=40")
    names = [span.name for span in time_traces.spans(tmp_path / "build.json.gz")]
    assert 30 <= len(names) <= 40 and names.count("ExecuteCompiler") == 4
    assert "--budget" in summary["stderr"]


def test_a_compilers_trace_is_an_input_like_any_other(project):
    trace = traces_of(project)[1]
    rows, (time, count) = tools.account(trace), time_traces.totals(trace)
    assert not [name for name in rows if name.startswith("Total")]
    for name in ["ExecuteCompiler", "Frontend", "Backend", "Source", "InstantiateClass", "OptFunction"]:
        assert rows[name]["total_ns"] / 1000 == pytest.approx(time[name], abs=count[name] + 1), name
    assert "ExecuteCompiler;Frontend;Source" in tools.xraykit("convert", "-f", "folded", trace).stdout


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_an_incremental_build_counts_each_current_file_once(tmp_path, generator):
    project = build(tmp_path, generator=generator)
    (project.source / "spare.cpp").unlink()
    (project.source / "one.cpp").write_text("int changed() { return 1; }\n")
    project.reconfigure("-DLEAVE_OUT=two", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    project.build()
    (project.binary / "broken.json").write_text('{"traceEvents":[{"ph":"X",')
    (project.binary / "other.json").write_text('{"traceEvents":[{"ph":"X","name":"run","ts":0,"dur":9}]}')
    assert len(traces_of(project)) == 4

    summary = summarise(project.binary, "-o", tmp_path / "build.json")
    assert (traced(summary), summary["headers"], summary["stderr"]) == (["main.cpp", "one.cpp"], [], "")
    assert steps_in(tmp_path / "build.json") == ["Compile", "Compile"] + ["Link"] * (generator == "Ninja")


def test_a_tree_with_no_build_system(tmp_path):
    source = Project(tmp_path).write("", FILES).source
    tools.run(tools.cxx(tools.CLANG), *FLAGS, "-c", *SOURCES, cwd=source)
    assert traced(summarise(source, root=source)) == SOURCES
    elsewhere = shutil.copytree(source, tmp_path / "elsewhere", ignore=shutil.ignore_patterns("*.cpp"))
    assert traced(summarise(elsewhere)) == SOURCES

    (source / "spare.cpp").unlink()
    later = (source / "two.json").stat().st_mtime + 60
    os.utime(source / "two.o", (later, later))  # As a compiler cache would leave it.
    assert traced(summarise(source, root=source)) == ["main.cpp", "one.cpp"]


def test_gcc_gives_ninjas_steps_and_says_what_is_missing(tmp_path):
    project = build(tmp_path, "gcc")
    summary = summarise(project.binary, "-o", tmp_path / "build.json")
    assert sorted(row["name"] for row in summary["files"]) == SOURCES and not traced(summary)
    assert "headers, templates" in summary["stderr"] and "GCC" in summary["notes"][0]["text"]
    assert steps_in(tmp_path / "build.json") == ["Compile"] * 4 + ["Link"]
    assert tools.xraykit("build-trace", project.binary, "--quiet").stdout == ""


def test_errors_name_the_cause_and_write_nothing(tmp_path):
    def error(*arguments, **options):
        return tools.xraykit("build-trace", *arguments, "-o", tmp_path / "out", status=1, **options).stderr

    assert "-ftime-trace" in error(tmp_path)
    assert "is not a folder" in error(tmp_path / "absent")
    variable = "XRAYKIT_TIME_TRACE_GRANULARITY"
    assert f"{variable}='soon'" in error(tmp_path, env={variable: "soon"})
    assert list(tmp_path.iterdir()) == []
