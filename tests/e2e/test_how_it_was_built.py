"""A report knows how its code was built, and names functions rightly whatever the linker did."""

import os

import pytest

from support import reports, tools, tracing

MAIN = "int other(void); static int step(int x) { return x + 1; } int main(void) { return step(other()) - 1; }\n"
OTHER = "int other(void) { return 0; }\n"


def report_of(folder, name, compiler, *flags, other=()):
    for source, text in (("main.c", MAIN), ("other.c", OTHER)):
        (folder / source).write_text(text)
    tools.xraykit("cc", compiler, *flags, *other, "-c", "other.c", cwd=folder)
    tools.xraykit("cc", compiler, *flags, "-DTOKEN=secret", "main.c", "other.o", "-o", "t", cwd=folder)
    tools.xraykit("run", "-o", name, "--", "./t", cwd=folder)
    return folder / name


def refusal(old, new):
    return tools.xraykit("diff", old, new, status=2).stderr


@pytest.mark.parametrize("extra", [[], ["-gsplit-dwarf"], ["-flto"]], ids=str)
def test_diff_refuses_another_optimisation_level(compiler, extra, tmp_path):
    old, same = (report_of(tmp_path, name, compiler, "-O1", *extra) for name in ("old", "same"))
    tools.xraykit("diff", old, same)
    new = report_of(tmp_path, "new", compiler, "-O2", *extra)
    assert "-O1" in refusal(old, new) and "-O2" in refusal(old, new)
    assert not any(b"secret" in reports.content(path) for path in new.rglob("*") if path.is_file())


def test_diff_refuses_another_threshold_and_the_report_names_it(tmp_path):
    old = report_of(tmp_path, "old", tools.CLANG)
    new = report_of(tmp_path, "new", tools.CLANG, "-fxray-instruction-threshold=6")
    assert "threshold=6" in refusal(old, new)
    assert "under 6 instructions" in (new / "summary.txt").read_text()
    assert "not instrumented" not in (old / "summary.txt").read_text()


@pytest.mark.slow
def test_diff_refuses_another_compiler_version(tmp_path):
    assert "clang 14" in refusal(report_of(tmp_path, "old", "clang-14"), report_of(tmp_path, "new", tools.CLANG))


def test_a_file_that_is_left_out_is_named_and_not_compared_with_one_that_is_not(compiler, tmp_path):
    old = report_of(tmp_path, "old", compiler)
    new = report_of(tmp_path, "new", compiler, other=["-fno-xray-instrument"])
    assert reports.load(new / "summary.json")["modules"][0]["left_out"] == ["other.c"]
    assert "other.c" in (new / "summary.txt").read_text().split("not instrumented")[1]
    assert "'other.c' is instrumented in only one run" in refusal(old, new)


def test_small_functions_keep_their_place_at_os(compiler, tmp_path):
    (tmp_path / "t.cpp").write_text("#include <map>\n#include <regex>\n#include <string>\n"
                                    'int main() { std::map<std::string, int> m; m["a"] = m["b"];\n'
                                    'return !std::regex_match("aab", std::regex("(a|c)+b")); }\n')
    program = tools.build(compiler, tmp_path / "t", "-Os", tmp_path / "t.cpp")
    rows = tools.account(tracing.record(tmp_path / "in", program))
    assert len(rows) > 30 and [name for name, row in rows.items() if not row["file"] or not row["line"]] == []


def test_a_rebuilt_binary_with_no_build_id_lends_no_names(tmp_path):
    def build(text):
        (tmp_path / "t.c").write_text(text)
        tools.build("gcc", tmp_path / "t", tmp_path / "t.c")
        tools.run("objcopy", "--remove-section=.note.gnu.build-id", tmp_path / "t")
    build("void first(void) {} int main(void) { first(); }")
    recordings = tracing.record(tmp_path / "in", tmp_path / "t")
    assert tracing.counts(recordings) == {"main": 1, "first": 1}
    build("void second(void) {} int main(void) { second(); }")
    assert "second" not in tracing.counts(recordings) and "build_id_mismatch" in tracing.notes(recordings)


def test_the_same_recordings_give_the_same_bytes(scenarios, tmp_path):
    reports.record(tmp_path / "in", scenarios,
                   {f"t{n}": [["leaf", str(n)], ["threads", str(n)], ["wrappers"]][n % 3] for n in range(40)})

    def files(*launcher):
        tools.run(*launcher, tools.XRAYKIT, "report", "in", "-o", "report", cwd=tmp_path,
                  env={"XRAYKIT_REPORT_MAX_SIZE": "30K"})
        return {path: path.read_bytes() for path in (tmp_path / "report").rglob("*") if path.is_file()}
    first = files("taskset", "-c", min(os.sched_getaffinity(0)))
    assert 0 < sum(path.name == "account.json" for path in first) < 40
    assert all(files() == first for _ in range(5))
