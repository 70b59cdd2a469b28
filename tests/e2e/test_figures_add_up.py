"""Generated programs count their own calls, and the report must agree with them and with itself."""

import collections
import random
import re

import pytest

from support import reports, tools, tracing

FUNCTIONS = 40
PRELUDE = """
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xraykit/xraykit.h>
static long (*counts)[%d];
static int scope;
#define COUNT(n) __atomic_add_fetch(&counts[scope][n], 1, __ATOMIC_RELAXED)
""" % FUNCTIONS


def generate(chance, cases):
    """A program that prints how often it called each function in each case. Scope 0 is outside the cases."""
    text = PRELUDE + "".join(f"void f{n}(int);\n" for n in range(FUNCTIONS))
    for n in range(FUNCTIONS):
        callees = "".join(f"f{chance.randrange(FUNCTIONS)}(depth - 1);" for _ in range(chance.randrange(4)))
        text += f"void f{n}(int depth) {{ COUNT({n}); if (depth > 0) {{ {callees} }} }}\n"
    main = ""
    for scope in range(cases + 1):
        loops = "".join(f"for (int i = 0; i < {chance.choice([1, 30, 1500])}; i++) "
                        f"f{chance.randrange(FUNCTIONS)}({chance.randrange(7)});" for _ in range(3))
        text += f"void* work{scope}(void* unused) {{ {loops} return unused; }}\n"
        threads, forks = chance.choice([0, 1, 5]), chance.choice([0, 0, 2])
        body = (f"{{ pthread_t t[5]; for (int i = 0; i < {threads}; i++) pthread_create(t + i, 0, work{scope}, 0);"
                f"for (int i = 0; i < {forks}; i++) if (fork() == 0) {{ work{scope}(0); _exit(0); }}"
                f"work{scope}(0); for (int i = 0; i < {threads}; i++) pthread_join(t[i], 0); while (wait(0) > 0); }}")
        main += f'scope = {scope}; xraykit_case_begin("c{scope}"); {body} xraykit_case_end();\n' if scope else body
    return text + f"""int main(void) {{
      counts = mmap(0, sizeof *counts * {cases + 1}, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
      {main}
      for (int s = 0; s <= {cases}; s++)
        for (int n = 0; n < {FUNCTIONS}; n++) printf("%d f%d %ld\\n", s, n, counts[s][n]);
    }}"""


def own_counts(report, test):
    return {name: count for name, count in reports.counts(report, test).items() if re.fullmatch(r"f\d+", name)}


@pytest.mark.parametrize("seed", range(24 if tools.ALL else 6))
def test_a_generated_suite(seed, tmp_path):
    chance, truth = random.Random(seed), collections.defaultdict(dict)
    for name in ("a", "b", "c"):
        (tmp_path / f"{name}.c").write_text(generate(chance, chance.choice([0, 2, 6])))
        program = tools.build(chance.choice(tools.COMPILERS), tmp_path / name, tmp_path / f"{name}.c")
        options = chance.choice(["", "", "timed_calls=4", "timing=all", "max_size=64K", "max_size=256K timing=all"])
        output = tools.run(program, env={"XRAYKIT_DIR": tmp_path / "in" / name, "XRAYKIT_OPTIONS": options}).stdout
        for scope, function, count in map(str.split, output.splitlines()):
            if count != "0":
                truth[name if scope == "0" else f"{name}/c{scope}"][function] = int(count)
    report = tmp_path / "report"
    summary = reports.make(tmp_path / "in", report).stdout
    tests = reports.tests(report)
    assert set(truth) <= set(tests)

    for name in ("a", "b", "c"):
        family = [test for test in tests if test.split("/")[0] == name]
        found = sum((collections.Counter(own_counts(report, test)) for test in family), collections.Counter())
        recorded = tracing.counts(tmp_path / "in" / name)
        assert found == {function: recorded[function] for function in found}, "the cases add up to their binary"
        if any(note["lower_bound"] for test in family for note in tests[test]["notes"]):
            assert found <= sum((collections.Counter(truth[test]) for test in family), collections.Counter())
        else:
            assert {test: own_counts(report, test) for test in family} == {test: truth[test] for test in family}

    whole = reports.counts(report)
    assert whole == sum((collections.Counter(reports.counts(report, test)) for test in tests), collections.Counter())
    assert sum(whole.values()) == sum(test["calls"] for test in tests.values())
    graph = tools.xraykit("graph", report, "-e", "count", "-v", "count").stdout
    by_callee = collections.Counter()
    for callee, count in re.findall(r'-> (F\d+) \[label="(\d+)"', graph):
        by_callee[callee] += int(count)
    by_name = collections.Counter()
    for node, name in re.findall(r'^(F\d+) \[label="\{(f\d+)\|', graph, re.M):
        by_name[name] += by_callee[node]
    assert by_name == own_counts(report, None), "the callers add up to the function"

    assert all(int(share) <= 100 for share in re.findall(r"(\d+)%", summary))
    for test in tests.values():
        assert test["cpu_ns"] + test["overhead_ns"] <= test["traced_ns"]
        for row in reports.load(report / test["directory"] / "account.json")["functions"]:
            assert row["cpu_ns"] + row["wait_ns"] <= row["net_self_ns"] <= row["self_ns"] <= test["traced_ns"]
            assert row["timed"] <= row["count"]
