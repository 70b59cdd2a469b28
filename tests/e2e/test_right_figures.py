"""Inputs that once gave a wrong figure, a wrong verdict or a lost file."""

import gzip
import json
import os
import tempfile
import xml.etree.ElementTree
from pathlib import Path

import pytest

from support import tools, tracing

STEPS = "void step(void) {} int atoi(const char*);\n" \
        "int main(int n, char** v) { for (int i = atoi(v[1]); i--;) step(); return n > 2; }\n"


def program(folder, name, source, compiler="gcc", *flags):
    (folder / name).write_text(source)
    return tools.build(compiler, folder / name.split(".")[0], folder / name, *flags)


def test_functions_of_one_name_in_two_programs_are_two_rows(tmp_path):
    (tmp_path / "shared.h").write_text("inline int shared() { return 0; }\n")
    for name, calls in (("one", 1), ("two", 2)):
        source = f'#include "shared.h"\nvoid setup() {{}} int main() {{ {"setup();" * calls} return shared(); }}\n'
        tracing.record(tmp_path / "recordings" / name, program(tmp_path, f"{name}.cpp", source))
    tools.xraykit("report", tmp_path / "recordings", "-o", tmp_path / "report", "--project-root", tmp_path)
    rows = json.loads((tmp_path / "report/summary.json").read_text())["functions"]
    assert sorted((row["name"], row["file"], row["count"]) for row in rows if row["name"] != "main") == [
        ("setup()", "one.cpp", 1), ("setup()", "two.cpp", 2), ("shared()", "shared.h", 2)]


def test_a_nested_function_keeps_its_callees(tmp_path):
    source = "int leaf(int x) { return x; }\n" \
             "int main(void) { int s = 0; void inner(int x) { s += leaf(x); } " \
             "for (int i = 0; i < 5000; i++) inner(0); }"
    found = tracing.paths(tracing.record(tmp_path / "recordings", program(tmp_path, "nested.c", source)))
    assert found == {"main": 1, "main;inner": 5000, "main;inner;leaf": 5000}


def test_a_filter_matches_a_name_in_a_module(tmp_path):
    (tmp_path / "geo.cppm").write_text("export module geo.flat; export namespace geo { int twice() { return 0; } }")
    tools.xraykit("cc", tools.cxx(tools.CLANG), "-std=c++20", "-pthread", "-c", "geo.cppm", "-fmodule-output=geo.pcm",
                  cwd=tmp_path)
    user = program(tmp_path, "user.cpp", "import geo.flat; int main() { return geo::twice(); }", tools.CLANG,
                   f"-fmodule-file=geo.flat={tmp_path}/geo.pcm", tmp_path / "geo.o")
    assert len(tracing.counts(tracing.record(tmp_path / "all", user))) > len(
        tracing.counts(tracing.record(tmp_path / "less", user, options="exclude=geo::twice")))


@pytest.mark.parametrize("limit, is_exact", [("setrlimit(RLIMIT_NOFILE, none)", True),
                                             ("syscall(SYS_setrlimit, RLIMIT_NOFILE, none)", False)])
def test_a_child_that_can_open_no_file(limit, is_exact, tmp_path):
    source = "#include <sys/resource.h>\n#include <sys/syscall.h>\n#include <sys/wait.h>\n#include <unistd.h>\n" \
             "struct rlimit none[1]; void work(void) {}\n" \
             f"int main(void) {{ if (!fork()) {{ {limit}; work(); _exit(0); }} wait(0); }}"
    recordings = tracing.record(tmp_path / "recordings", program(tmp_path, "forks.c", source))
    assert ("work" in tracing.counts(recordings)) == is_exact
    assert any(note["lower_bound"] for note in tracing.notes(recordings).values()) != is_exact


@pytest.fixture
def log(tmp_path):
    tools.run(program(tmp_path, "steps.c", STEPS, tools.CLANG), 3000, cwd=tmp_path,
              env={"XRAY_OPTIONS": "xray_mode=xray-basic", **tracing.EVERY_CALL})
    (found,) = tmp_path.glob("xray-log.steps.*")
    return found


@pytest.mark.parametrize("cuts", [[], [5], [1000, 1000, 65280]], ids=str)
def test_every_member_of_a_gzip_file_is_read(log, cuts):
    data, packed = log.read_bytes(), log.with_name(log.name + ".gz")
    members = b"".join(gzip.compress(data[start:end]) for start, end in zip([0, *cuts], [*cuts, None]))
    for padding in (b"", bytes(512)):
        packed.write_bytes(members + padding)
        assert tracing.counts(packed)["step"] == 3000
    for damaged in (members + b"more", members + members[:20]):
        packed.write_bytes(damaged)
        assert packed.name in tools.xraykit("account", packed, status=1).stderr


def test_account_shows_the_self_time_that_it_sorts_by(log):
    heading, first, *_ = tools.xraykit("account", log, "--sort=self", "--sortorder=dsc").stdout.splitlines()[1:]
    assert heading.split()[-2] == "self"
    assert float(first.split()[-3]) == pytest.approx(max(r["self_ns"] for r in tools.account(log).values()) / 1e9,
                                                     abs=1e-6)


def test_a_caller_comes_before_a_callee_of_the_same_extent(tmp_path):
    source = "int usleep(unsigned); void inner(void) { usleep(600); } void outer(void) { inner(); }\n" \
             "int main(void) { for (int i = 0; i < 50; i++) outer(); }"
    tools.run(program(tmp_path, "ties.c", source), env={"XRAYKIT_TIME_TRACE_FILE": tmp_path / "trace.json"})
    by_extent = {}
    for event in json.loads((tmp_path / "trace.json").read_text())["traceEvents"]:
        if event["name"] in ("inner", "outer"):
            by_extent.setdefault((event["ts"], event["dur"]), []).append(event["name"])
    assert {tuple(names) for names in by_extent.values() if len(names) == 2} == {("outer", "inner")}
    assert tracing.paths(tmp_path / "trace.json")["main;outer;inner"] == 50


def test_a_gate_with_nothing_to_check_does_not_pass(tmp_path):
    steps = program(tmp_path, "steps.c", STEPS)
    tools.xraykit("run", "-o", tmp_path / "old", "--", steps, 10)
    tools.xraykit("run", "-o", tmp_path / "new", "--", steps, 9000, "fail", status=1)
    result = tools.xraykit("diff", tmp_path / "old", tmp_path / "new", "--fail-on", "calls=5%", status=2)
    assert "'steps': failed in the new report" in result.stderr
    tools.xraykit("diff", tmp_path / "old", tmp_path / "new")


def test_a_name_that_is_no_xml_leaves_the_flame_graph_valid(tmp_path):
    source = '#include <xraykit/xraykit.h>\nint usleep(unsigned);\n' \
             'int main(void) { xraykit_span_begin("a\\xef\\xbf\\xbe"); usleep(2000); xraykit_span_end(); }'
    tools.xraykit("run", "-o", tmp_path / "report", "--", program(tmp_path, "span.c", source))
    picture = tools.xraykit("diff", tmp_path / "report", tmp_path / "report", "--format=flame").stdout
    assert "a\ufffd" in "".join(xml.etree.ElementTree.fromstring(picture).itertext())


def test_files_saved_in_a_report_stay_there(tmp_path):
    recordings, report = tracing.record(tmp_path / "recordings", program(tmp_path, "steps.c", STEPS), 1), tmp_path / "r"
    for _ in range(2):
        tools.xraykit("report", recordings, "-o", report)
    saved = {"r/NOTES.md": "new", "r/tests/steps/plots/a.txt": "deep", "r.previous/mine.txt": "old"}
    for name, text in saved.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (report / "link").symlink_to("nowhere")
    for _ in range(3):
        tools.xraykit("report", recordings, "-o", report)
    assert {name: (tmp_path / name).read_text() for name in saved} == saved and (report / "link").is_symlink()
    assert not list(tmp_path.rglob("*.older"))


@pytest.mark.parametrize("name", ["summary.json", "tests/steps/profile.json.gz"])
def test_no_output_replaces_a_file_of_an_input_report(name, tmp_path):
    report = tmp_path / "report"
    tools.xraykit("run", "-o", report, "--", program(tmp_path, "steps.c", STEPS), 1)
    before = (report / name).read_bytes()
    assert "is an input" in tools.xraykit("account", report, "-o", report / name, status=1).stderr
    assert "is an input" in tools.xraykit("diff", report, report, "-o", report / name, status=2).stderr
    assert (report / name).read_bytes() == before
    for _ in range(2):
        tools.xraykit("account", report, "-o", report / "mine.txt")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_a_program_that_another_user_runs_marks_the_counts(tmp_path):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        steps = program(Path(folder), "steps.c", STEPS)
        tools.xraykit("run", "-o", tmp_path / "report", "--",
                      "sh", "-c", '"$0" 1 && setpriv --reuid=65534 "$0" 1', steps)
    assert json.loads((tmp_path / "report/summary.json").read_text())["counts_are_lower_bounds"]


def test_a_gzipped_recording_is_read(tmp_path):
    (recording,) = tracing.record(tmp_path / "in", program(tmp_path, "steps.c", STEPS), "7").iterdir()
    tools.run("gzip", recording)
    assert tracing.counts(tmp_path / "in")["step"] == 7


@pytest.mark.parametrize("mode", ["xray-basic", "xray-fdr", "xray-profiling"])
def test_an_argument_handler_is_called_while_a_mode_runs(mode, tmp_path):
    source = """#include <xray/xray_interface.h>
        static long sum;
        void handler(int32_t, XRayEntryType, uint64_t value) { sum += value; }
        [[clang::xray_always_instrument, clang::xray_log_args(1)]] void f(long) {}
        int main() { __xray_set_handler_arg1(handler); for (int i = 0; i < 100; i++) f(i); return sum != 4950; }"""
    logs = tracing.record(tmp_path / "logs", program(tmp_path, "t.cpp", source, tools.CLANG),
                          env={"XRAY_OPTIONS": f"xray_mode={mode}"} | tracing.EVERY_CALL)
    assert tracing.counts(logs)["f"] == 100


def run_into(report, program, *arguments, **options):
    tools.xraykit("run", "-o", report, "--", program, *arguments, **options)
    return report


def built(folder, source, *flags):
    tools.xraykit("cc", "gcc", "-w", *flags, "-xc", "-", "-o", folder / "t", input=source)
    return folder / "t"


SUMS_ITS_ARGUMENTS = """
#include <stdlib.h>
void work(void) {}
int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) for (int n = atoi(argv[i]); n != 0; n--) n < 0 ? abort() : work();
}
"""


def test_shards_that_differ_only_in_their_data_are_added_up(tmp_path):
    program = built(tmp_path, SUMS_ITS_ARGUMENTS)
    whole = run_into(tmp_path / "whole", program, 1000, 2000)
    for second, status in ((2000, 0), (9000, 1)):
        shards = [run_into(tmp_path / f"shard{calls}", program, calls) for calls in (1000, second)]
        tools.xraykit("merge", *shards, "-o", tmp_path / "merged")
        tools.xraykit("diff", whole, tmp_path / "merged", "--fail-on=calls=5%", status=status)


def test_a_crash_with_no_verdict_is_not_gated(tmp_path):
    program = built(tmp_path, SUMS_ITS_ARGUMENTS)
    for name, arguments, status in (("crashed", [200, -1], 134), ("fixed", [5000], 0)):
        tracing.record(tmp_path / f"{name}-recordings", program, *arguments, status=status)
        tools.xraykit("report", tmp_path / f"{name}-recordings", "-o", tmp_path / name)
    for pair in (("crashed", "fixed"), ("fixed", "crashed")):
        tools.xraykit("diff", *pair, "--fail-on=calls=5%", cwd=tmp_path, status=2)


def test_saved_files_with_a_reports_own_names_are_kept(tmp_path):
    program, report = built(tmp_path, SUMS_ITS_ARGUMENTS), tmp_path / "report"
    run_into(report, program, 1)
    tools.run("cp", "-r", report / "tests/t", report / "tests/before")
    (report / "diff.md").write_text("my review")
    for _ in range(3):
        run_into(report, program, 2)
    assert tracing.counts(report / "tests/before")["work"] == 1 and (report / "diff.md").read_text() == "my review"
    assert not list(report.rglob("*.older"))


def test_no_output_replaces_a_program(tmp_path):
    program = built(tmp_path, SUMS_ITS_ARGUMENTS)
    recordings = tracing.record(tmp_path / "recordings", program, 1)
    assert "is a program" in tools.xraykit("account", recordings, "-o", program, status=1).stderr
    tools.run(program)


@pytest.mark.parametrize("start, is_lost", [
    ("if (!fork()) execve(argv[0], child, own);", True),
    ("if (!vfork()) execve(argv[0], child, own);", True),
    ("if (!fork()) execle(argv[0], argv[0], argv[0], (char*)0, own);", True),
    ("posix_spawn(&argc, argv[0], 0, 0, child, own);", True),
    ('mkdir("sub", 0700); chdir("sub"); if (!fork()) execv(argv[0], child);', True),
    ("if (!fork()) execv(argv[0], child);", False),
    ('if (!fork()) execve("/bin/true", child, own);', False),
])
def test_a_child_that_does_not_inherit_the_folder_marks_the_counts(start, is_lost, tmp_path):
    headers = "".join(f"#include <{name}.h>\n" for name in ("spawn", "sys/stat", "sys/wait", "unistd"))
    program = built(tmp_path, headers + 'int main(int argc, char** argv) { char *child[] = {argv[0], argv[0], 0}, '
                    f'*own[] = {{"LANG=C", 0}}; if (argc > 1) return 0; {start} wait(0); }}')
    tracing.record("recordings", program, cwd=tmp_path)
    assert ("child_untraced" in tracing.notes(tmp_path / "recordings")) == is_lost
    tools.xraykit("report", "recordings", "-o", "report", cwd=tmp_path)
    tools.xraykit("diff", "report", "report", "--fail-on=calls=5%", cwd=tmp_path)


def test_a_folder_of_logs_shows_only_the_logs(tmp_path):
    tools.run(built(tmp_path, SUMS_ITS_ARGUMENTS), 5, cwd=tmp_path,
              env={"XRAY_OPTIONS": "xray_mode=xray-basic xray_logfile_base=logs/"} | tracing.EVERY_CALL)
    logs = tools.run("sh", "-c", "echo logs/*", cwd=tmp_path).stdout.split()
    assert len(logs) == 1 and tracing.counts(tmp_path / logs[0])["work"] == 5
