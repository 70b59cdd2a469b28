"""GoogleTest, doctest and Catch2 binaries are reported case by case, with no edit."""

import gzip
import json

import pytest

from support import reports, tools

CODE = """
#include <stdexcept>
#include <vector>
int total(int a, int b) { return a + b; }
int lookup() { return std::vector<int>().at(1); }
int* volatile nothing;
void crash() { *nothing = 1; }
CASE(passes) { CHECK_SAME(total(1, 1), 2); }
CASE(fails) { CHECK_SAME(total(40000, 2), 3); }
CASE(throws) { lookup(); }
CASE(after) { CHECK_SAME(total(2, 2), 4); }
CASE(crashes) { crash(); }
"""
LIKE_CATCH = "#define CASE(name) TEST_CASE(#name)\n#define CHECK_SAME(a, b) CHECK(a == b)"
CATCH3 = tools.ROOT / "build/tools/catch2"
FRAMEWORKS = {
    "gtest": ("#include <gtest/gtest.h>\n#define CASE(name) TEST(S, name)\n#define CHECK_SAME EXPECT_EQ",
              ["-lgtest_main", "-lgtest"]),
    "doctest": (f'#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include "doctest.h"\n{LIKE_CATCH}', []),
    "catch2": (f"#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n{LIKE_CATCH}", []),
    "catch3": (f"#include <catch2/catch_test_macros.hpp>\n{LIKE_CATCH}",
               ["-isystem", CATCH3 / "include", f"-L{CATCH3}/lib", f"-Wl,-rpath,{CATCH3}/lib",
                "-lCatch2Main", "-lCatch2"]),
}


def line_of(source, text):
    return next(number for number, line in enumerate(source.read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize("framework", ["gtest", "doctest", "catch2", pytest.param("catch3", marks=pytest.mark.slow)])
def test_each_case_has_its_verdict(compiler, framework, tmp_path):
    prelude, flags = FRAMEWORKS[framework]
    source = tmp_path / "t.cpp"
    source.write_text(prelude + CODE)
    (tmp_path / "doctest.h").symlink_to("/usr/include/doctest/doctest.h")
    built = tools.xraykit("cc", tools.cxx(compiler), "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "t.cpp", *flags,
                          "-pthread", "-o", "t", cwd=tmp_path)
    assert "xraykit" not in built.stderr
    summary = tools.xraykit("run", "--", "./t", status=139, cwd=tmp_path).stderr
    report, case = tmp_path / "xray-report", "t/S." if framework == "gtest" else "t/"
    assert {name.removeprefix(case): test["status"] for name, test in reports.tests(report).items()} == {
        "t": "failed", "passes": "passed", "fails": "failed", "throws": "failed", "after": "passed",
        "crashes": "failed"}

    found = {name.removeprefix(case): test["findings"][0] for name, test in reports.explained(report).items()}
    assert list(found) == ["crashes", "fails", "throws"]
    failed_at = line_of(source, "CASE(fails)")
    assert f"{case}fails failed an assertion at t.cpp:{failed_at}" in summary
    assert found["fails"]["last_calls"][-1]["text"] == "total(int, int)"
    assert found["throws"]["text"] == "threw std::out_of_range"
    for name, text in ("fails", "CASE(fails)"), ("throws", "int lookup"), ("crashes", "void crash"):
        assert next(frame["line"] for frame in found[name]["stack"] if "library" not in frame) == line_of(source, text)
    assert not found["fails"]["details"]

    tools.xraykit("run", "--", "./t", status=139, cwd=tmp_path, env={"XRAYKIT_OPTIONS": "messages=1"})
    assert "40002" in reports.explained(report, f"{case}fails")[f"{case}fails"]["findings"][0]["details"][0]


@pytest.mark.parametrize("text", [
    "int testing;\n#define TEST(name) int name() { return testing; }\nTEST(main)",
    "#define DOCTEST_CONFIG_DISABLE\n#include <doctest/doctest.h>\nTEST_CASE(\"off\") {}\nint main() {}",
    "#include <gtest/gtest_prod.h>\nclass A { FRIEND_TEST(A, B); };\n// TEST_F and TEST_CASE\nint main() {}",
], ids=["clash", "disabled", "mention"])
def test_a_file_that_only_looks_like_tests_still_builds(compiler, text, tmp_path):
    (tmp_path / "t.cpp").write_text(text + "\n")
    assert tools.xraykit("cc", tools.cxx(compiler), "-Werror", "-c", "t.cpp", cwd=tmp_path).stderr == ""
    tools.run(tools.build(compiler, tmp_path / "t", tmp_path / "t.o", "-lstdc++"))


def test_skipped_and_repeated_cases_and_death_tests(compiler, tmp_path):
    (tmp_path / "t.cpp").write_text("""#include <gtest/gtest.h>
        #include <xraykit/gtest.h>
        void die() { abort(); }
        TEST(S, skips) { GTEST_SKIP(); }
        TEST(S, dies) { EXPECT_DEATH(die(), ""); }
        TEST(S, wavers) { static int runs; EXPECT_NE(++runs, 2); }""")
    tools.build(compiler, tmp_path / "t", tmp_path / "t.cpp", "-lgtest_main", "-lgtest")
    summary = tools.xraykit("run", "--", "./t", "--gtest_repeat=3", status=1, cwd=tmp_path).stderr
    tests = reports.tests(tmp_path / "xray-report")
    assert [tests[f"t/S.{name}"]["status"] for name in ("skips", "dies", "wavers")] == ["skipped", "passed", "failed"]
    assert list(reports.explained(tmp_path / "xray-report")) == ["t/S.wavers"]
    assert "child" not in tools.xraykit("explain", tmp_path / "xray-report", "t").stdout
    assert "child" in tools.xraykit("explain", tmp_path / "xray-report", "t/S.dies").stdout
    assert "It is flaky" in summary and "SIGABRT" not in summary
    assert reports.counts(tmp_path / "xray-report", "t/S.wavers")["S.wavers"] == 3


def test_an_exception_has_its_own_throw_whatever_is_thrown_meanwhile(compiler, tmp_path):
    source = tmp_path / "t.cpp"
    source.write_text("""#include <gtest/gtest.h>
        #include <future>
        void real() { throw std::runtime_error("real"); }
        template <typename T> void harmless(T value) { try { throw value; } catch (...) {} }
        struct Guard { ~Guard() { harmless(std::runtime_error("harmless")); harmless(5); } };
        TEST(S, Unwinds) { Guard guard; real(); }
        TEST(S, Rethrows) { try { real(); } catch (...) { Guard(); throw; } }
        TEST(S, Crosses) { std::async(std::launch::async, real).get(); }""")
    program = tools.build(compiler, tmp_path / "t", source, "-lgtest_main", "-lgtest")
    tools.xraykit("run", "-o", tmp_path / "report", "--", program, status=1)
    assert {name: next(frame["line"] for frame in test["findings"][0]["stack"] if not frame.get("library"))
            for name, test in reports.explained(tmp_path / "report").items()} == {
        "t/S.Unwinds": 3, "t/S.Rethrows": 3, "t/S.Crosses": 3}


def test_registering_many_tests_takes_few_paths_and_keeps_its_counts(compiler, tmp_path):
    source = tmp_path / "t.cpp"
    tests = "".join(f"TEST(S, n{number}) {{}}\n" for number in range(150))
    source.write_text("#include <gtest/gtest.h>\n" + tests + """
        struct P : testing::TestWithParam<int> {};
        TEST_P(P, Is) {}
        INSTANTIATE_TEST_SUITE_P(All, P, testing::Range(0, 40));""")
    program = tools.build(compiler, tmp_path / "t", source, "-lgtest_main", "-lgtest")

    def record(name, options):
        tools.run(program, "--gtest_filter=S.n7", env={"XRAYKIT_DIR": tmp_path / name, "XRAYKIT_OPTIONS": options})
        return tools.account(tmp_path / name)
    usual, exact = record("usual", ""), record("exact", "timing=all")
    assert {name: row["count"] for name, row in usual.items()} == {name: row["count"] for name, row in exact.items()}
    assert usual["testing::internal::TestFactoryImpl<...>::TestFactoryImpl()"]["count"] == 150
    assert [name for name in usual if "TestFactoryImpl<S_" in name] == [
        "testing::internal::TestFactoryImpl<S_n7_Test>::CreateTest()"]
    assert usual["testing::internal::TestFactoryBase::TestFactoryBase()"]["timed"] < 100

    tools.xraykit("report", tmp_path / "usual", "-o", tmp_path / "report")
    assert {name: row["count"] for name, row in tools.account(tmp_path / "report").items()} == {
        name: row["count"] for name, row in usual.items()} | {"(test framework)": 0}
    events = json.loads(gzip.decompress((tmp_path / "report/tests/t/trace.json.gz").read_bytes()))["traceEvents"]
    assert sum(event["ph"] == "X" for event in events) < 30


@pytest.mark.parametrize("cases, is_small", [(60, True), (110, False)])
def test_a_small_suite_keeps_its_accounts_though_one_test_has_many_cases(tmp_path, cases, is_small):
    source = tmp_path / "t.cpp"
    source.write_text(f"""#include <gtest/gtest.h>
        struct P : testing::TestWithParam<int> {{}};
        TEST_P(P, Is) {{}}
        INSTANTIATE_TEST_SUITE_P(All, P, testing::Range(0, {cases}));""")
    program = tools.build("gcc", tmp_path / "t", source, "-lgtest_main", "-lgtest")
    (tmp_path / "CTestTestfile.cmake").write_text(f'add_test(many "{program}")\n' + "".join(
        f'add_test(one{number} "{program}" --gtest_filter=*/{number})\n' for number in range(3)))
    tools.xraykit("run", "--", "ctest", cwd=tmp_path)
    assert len(list(tmp_path.glob("xray-report/tests/*/account.json"))) == (cases + 4 if is_small else 3)


def test_a_case_that_should_have_failed_is_given_that_reason(tmp_path):
    source = tmp_path / "t.cpp"
    source.write_text("""#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
        #include <doctest/doctest.h>
        TEST_CASE("mended" * doctest::should_fail()) { CHECK(1 == 1); }
        TEST_CASE("broken" * doctest::should_fail()) { CHECK(1 == 2); }""")
    tools.xraykit("run", "-o", tmp_path / "report", "--", tools.build("gcc", tmp_path / "t", source), status=1)
    found = reports.explained(tmp_path / "report")
    assert "t/broken" not in found and "meant to fail" in found["t/mended"]["findings"][0]["details"][0]


def test_doctest_cases_of_one_name_stay_apart(tmp_path):
    source = tmp_path / "t.cpp"
    source.write_text(FRAMEWORKS["doctest"][0] + """
        TEST_SUITE("a") { TEST_CASE("same") { CHECK(true); } }
        TEST_SUITE("b") { TEST_CASE("same") { CHECK(false); } }""")
    program = tools.build("gcc", tmp_path / "t", source, "-I/usr/include/doctest")
    tools.xraykit("run", "-o", tmp_path / "report", "--", program, status=1)
    assert {name: test["status"] for name, test in reports.tests(tmp_path / "report").items()} == {
        "t": "failed", "t/same": "passed", "t/same (line 6)": "failed"}
