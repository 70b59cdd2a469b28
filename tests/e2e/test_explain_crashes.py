"""A crash is reported with the signal, the address and the lines that gdb gives it."""

import re

import pytest

from support import reports, tools, tracing

SOURCE = tracing.PROGRAMS / "failures.cpp"
WAYS = """null_write null_read wild_pointer read_only divide trap aborts asserts in_memcpy in_strlen null_call inlined
in_callback double_free bus_error throws library_throws in_thread in_function_object in_destructor after_alloca
over_aligned in_handler broken_pipe terminates_itself own_handler hot""".split()


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def program(compiler, request, tmp_path_factory):
    return tools.build(compiler, tmp_path_factory.mktemp("failures") / "failures", request.param, "-w", SOURCE)


def line_of(text):
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


def own_lines(stack):
    return [frame["line"] for frame in stack if frame["file"].endswith(SOURCE.name) and frame["line"]]


def causes(program, ways, folder):
    report = folder / "report"
    reports.make(reports.record(folder / "recordings", program, {way: [way] for way in ways}), report)
    return {name: test["findings"][0] for name, test in reports.explained(report).items()}


def seen_by_gdb(program):
    """Each way's signal and lines. Frames that gdb infers from tail calls are not on the stack."""
    commands = ["set debuginfod enabled off", "set debug-file-directory /nonexistent", "handle SIGUSR1 nostop noprint",
                "set confirm off", "set width 0"]
    lines = ("python frame = gdb.newest_frame()\nwhile frame: place = frame.find_sal(); "
             "place.symtab and frame.type() != gdb.TAILCALL_FRAME and print('at', place.symtab.filename, place.line); "
             "frame = frame.older()")
    for way in WAYS:
        commands += [f"echo @@ {way}\\n", f"run {way}", f"python exec({lines.removeprefix('python ')!r})"]
    output = tools.run("gdb", "-batch", "-nx", *(word for command in commands for word in ("-ex", command)),
                       program).stdout
    return {part.split()[0]: (re.search(r"received signal (\w+)", part)[1],
                              [int(line) for line in re.findall(rf"^at \S*{SOURCE.name} ([1-9]\d*)$", part, re.M)])
            for part in output.split("@@ ")[1:]}


def test_signals_and_lines_are_gdbs(program, tmp_path):
    found = causes(program, WAYS, tmp_path)
    assert {way: (re.search(r"SIG\w+", cause["text"])[0], own_lines(cause["stack"]))
            for way, cause in found.items()} == seen_by_gdb(program)
    assert found["inlined"]["text"] == "crashed with SIGSEGV (address not mapped, at 0x10)"
    assert "access not allowed" in found["read_only"]["text"] and "division" in found["divide"]["text"]
    assert [found[way]["stack"][0]["function"] for way in ("in_memcpy", "in_strlen")] == ["memcpy", "strlen"]
    assert 'g_zero == 42 && "the answer"' in found["asserts"]["details"][0]
    assert "double free" in found["double_free"]["details"][0]
    assert found["throws"]["text"].endswith("uncaught std::invalid_argument") and "secret" not in str(found["throws"])
    assert found["library_throws"]["text"].endswith("uncaught std::out_of_range")
    assert found["own_handler"]["details"] == ["Its own handler took the signal, and it then crashed with SIGABRT"]
    assert found["broken_pipe"]["text"] == "was killed by SIGPIPE"


def test_what_gdb_cannot_show(program, tmp_path):
    found = causes(program, ["kills_itself", "overflow", "overflow_in_thread", "smashes_stack", "through_noexcept",
                             "exits"], tmp_path)
    assert (found["kills_itself"]["text"], own_lines(found["kills_itself"]["stack"])[0]) == (
        "was killed by SIGKILL", line_of("kill(getpid()"))
    for way in ("overflow", "overflow_in_thread"):
        assert "SIGSEGV (stack overflow" in found[way]["text"]
        assert max(frame["times"] for frame in found[way]["stack"]) > 10_000
        assert line_of("WAY overflow()") in [frame["line"] - offset for frame in found[way]["stack"]
                                             for offset in (0, 1)]
    assert [reports.plain_name(frame["function"]) for frame in found["smashes_stack"]["stack"]] == [
        "smash", "smashes_stack", "main"]
    unwound = found["through_noexcept"]
    assert line_of("throw std::invalid_argument") in own_lines(unwound["stack"] + unwound["thrown_at"])
    assert (found["exits"]["text"], own_lines(found["exits"]["stack"])[0]) == ("exited with code 3", line_of("exit(3)"))


@pytest.mark.parametrize("options", ["", "timing=all"])
def test_the_last_calls(program, options, tmp_path):
    def last_calls(way):
        tools.xraykit("run", "-o", tmp_path / way, "--", program, way, status=139, env={"XRAYKIT_OPTIONS": options})
        (test,) = reports.explained(tmp_path / way).values()
        return test["findings"][0]["last_calls"]

    early = last_calls("closes_early")
    assert [call["text"] for call in early[-2:]] == ["close_connection()", "send_reply()"]
    assert any(sorted(call["functions"]) == ["parse()", "send_reply()"] and call["times"] > 200 for call in early[-4:])
    if not options:
        calls = last_calls("closes_long_before")
        assert calls[2]["text"] == "close_connection()" and calls[-1]["text"] == "send_reply()"
        assert sum(call["times"] for call in calls[3:-1]) == 300_000


def test_a_crash_under_a_script_ranks_above_a_child_that_was_meant_to_die(compiler, tmp_path):
    (tmp_path / "kills.c").write_text("""#include <signal.h>
        #include <stdlib.h>
        #include <sys/wait.h>
        #include <unistd.h>
        void serve(int ready) { close(ready); pause(); }
        void die(void) { abort(); }
        int main(void) {
          int ends[2]; char byte;
          if (pipe(ends)) return 1;
          pid_t server = fork();
          if (!server) serve(ends[1]);
          close(ends[1]);
          if (read(ends[0], &byte, 1)) return 1;
          kill(server, SIGKILL);
          if (!fork()) die();
          while (wait(0) > 0) {}
        }""")
    tools.build(compiler, tmp_path / "kills", tmp_path / "kills.c")
    tools.build(compiler, tmp_path / "failures", "-w", SOURCE)
    (tmp_path / "Makefile").write_text("check:\n\t./kills\n\t./failures null_write\n\t./kills\n")
    summary = tools.xraykit("run", "--", "make", "-i", cwd=tmp_path).stderr
    assert "passed, but ran failures, which crashed with SIGSEGV" in summary
    summary = tools.xraykit("run", "--", "make", status=2, cwd=tmp_path).stderr
    assert re.search(rf"ran failures, which crashed with SIGSEGV .*:\n"
                     rf"  null_write\(\) at \S+:{line_of('WAY null_write')} <-",
                     summary)
    assert "SIGKILL" not in summary and "SIGABRT" not in summary
    (test,) = reports.tests(tmp_path / "xray-report").values()
    assert sorted(str(process.get("signal", process.get("exit_code"))) for process in test["processes"]) == [
        "0", "SIGABRT", "SIGKILL", "SIGSEGV"]
    (explained,) = reports.explained(tmp_path / "xray-report").values()
    assert [finding["aside"] for finding in explained["findings"]][:2] == [False, True]


def test_source_lines_are_quoted_only_on_request(compiler, tmp_path):
    source = tmp_path / "a.c"
    source.write_bytes(b"\xef\xbb\xbfint *volatile p;\r\nint main(void) {\r\n\treturn *p; /* </pre><b> */\r\n}\r\n")
    tools.xraykit("run", "--", tools.build(compiler, tmp_path / "a", source), status=139, cwd=tmp_path)
    assert reports.explained(tmp_path / "xray-report")["a"]["sources"] == []
    (quoted,) = reports.explained(tmp_path / "xray-report", "--sources", tmp_path)["a"]["sources"]
    assert [line["text"] for line in quoted["lines"]] == [
        "int *volatile p;", "int main(void) {", "    return *p; /* </pre><b> */", "}"]
    markdown = tools.xraykit("explain", "xray-report", "--sources=.", "-f", "markdown", cwd=tmp_path).stdout
    assert "&lt;/pre&gt;&lt;b&gt;" in markdown
    source.write_text("changed\n" * 4)
    assert reports.explained(tmp_path / "xray-report", "--sources", tmp_path)["a"]["sources"] == []
    assert "Did you mean 'a'" in tools.xraykit("explain", "xray-report", "b", status=1, cwd=tmp_path).stderr


def test_failures_that_gcc_and_its_library_detect(tmp_path):
    (tmp_path / "t.cpp").write_text("""#include <generator>
        #include <vector>
        int half(int n) pre(n % 2 == 0) { return n / 2; }
        std::generator<int> item(int n) { co_yield std::vector<int>(1)[n]; }
        int main(int n, char**) { return n == 1 ? half(n) : *item(n).begin(); }""")
    program = tools.build("gcc", tmp_path / "t", tmp_path / "t.cpp", "-std=c++26", "-lstdc++exp")

    def explained(*arguments):
        tools.xraykit("run", "--", program, *arguments, status=134, cwd=tmp_path)
        return tools.xraykit("explain", "xray-report", cwd=tmp_path).stdout
    contract, index = explained(), explained("index")
    assert "A contract was violated" in contract and "half(int)  at t.cpp:3" in contract
    assert "__tu_" not in contract.partition("Last calls")[2]
    assert "assertion '__n < this->size()' failed" in index and "item(int) [actor]  at t.cpp:4" in index
