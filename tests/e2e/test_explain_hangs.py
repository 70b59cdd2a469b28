"""A hung test says what each thread was doing, and a deadlock is named."""

import re

import pytest

from support import reports, tools, tracing

SOURCE = tracing.PROGRAMS / "hangs.cpp"
WAYS = ["deadlock", "twice", "abandoned", "join", "spin", "poll", "child"]


def test_hangs_under_ctest(compiler, tmp_path):
    program = tools.build(compiler, tmp_path / "hangs", SOURCE)
    (tmp_path / "CTestTestfile.cmake").write_text("".join(f'add_test({way} "{program}" {way})\n' for way in WAYS))
    summary = tools.xraykit("run", "--", "ctest", "-j7", "--timeout", 2, status=8, cwd=tmp_path).stderr
    found = {name: test["findings"] for name, test in reports.explained(tmp_path / "xray-report").items()}
    assert {findings[0]["kind"] for findings in found.values()} == {"timeout"}

    def said(way, kind):
        return [re.sub(r"thread \d+", "thread N", re.sub(r"[\d.]+ m?s\b", "T", text))
                .replace("(anonymous namespace)::", "")
                for finding in found[way] if finding["kind"] == kind
                for text in finding["details"] or [finding["text"]]]

    assert sorted(said("deadlock", "deadlock")) == [
        f"thread N waits for the lock {lock}, which thread N holds" for lock in ("accounts", "ledger")]
    (idle,) = [finding for finding in found["deadlock"] if "condition" in finding["text"]]
    assert idle["place"] == "3 threads" and len(idle["tids"]) == 3
    assert "blocked for T on a join of thread N" in said("deadlock", "thread")
    assert re.search(r"deadlock timed out.* in a deadlock:\n  thread \d+ waits for", summary)
    waiting = {reports.plain_name(frame["function"]): frame["line"] for finding in found["deadlock"][2:4]
               for frame in finding["stack"]}
    assert all("second(" in SOURCE.read_text().splitlines()[waiting[name] - 1] for name in ("transfer", "audit"))

    assert said("twice", "deadlock") == ["the main thread waits for the lock accounts, which it holds itself"]
    assert said("abandoned", "deadlock") == [
        "the main thread waits for the lock accounts, which thread N still held when it ended"]
    assert said("join", "deadlock") == ["the main thread waits for a join of thread N",
                                        "thread N waits for the lock table, which the main thread holds"]
    assert said("spin", "thread") == ["spinning on a processor for T"]
    assert said("poll", "thread") == ["polling for T, mostly in a sleep"]
    assert said("child", "thread") == ["blocked for T on a child process", "blocked for T on a read or other I/O"]
    assert not said("spin", "deadlock") and not said("child", "deadlock")


def test_a_thread_that_blocks_in_a_tail_call_is_described(compiler, tmp_path):
    (tmp_path / "t.c").write_text("""#include <pthread.h>
        #include <unistd.h>
        int ends[2];
        char byte;
        void* reader(void* unused) { return (void*)read(ends[0], &byte, 1); }
        int main(void) {
          pthread_t thread;
          if (pipe(ends) == 0) pthread_create(&thread, 0, reader, 0), alarm(1), pthread_join(thread, 0);
        }""")
    program = tools.build(compiler, tmp_path / "t", "-O2", tmp_path / "t.c")
    tools.xraykit("run", "-o", tmp_path / "report", "--", program, status=142)
    (thread,) = [finding for finding in reports.explained(tmp_path / "report")["t"]["findings"]
                 if "a read" in finding["text"]]
    assert thread["last_calls"][-1]["functions"] == ["reader"]


@pytest.mark.parametrize("wait", ["std::latch(1).wait()", "std::binary_semaphore(0).try_acquire_for(99s)"])
def test_the_standard_librarys_atomic_waits_are_conditions(wait, tmp_path):
    (tmp_path / "t.cpp").write_text(f"""#include <latch>
        #include <semaphore>
        #include <thread>
        #include <unistd.h>
        using namespace std::literals;
        int main() {{ alarm(1); std::thread([] {{ {wait}; }}).join(); }}""")
    tools.xraykit("run", "--", tools.build("gcc", tmp_path / "t", tmp_path / "t.cpp"), status=142, cwd=tmp_path)
    assert "on a condition" in tools.xraykit("explain", "xray-report", cwd=tmp_path).stdout
