"""`xraykit affected` on real builds in git repositories."""

import re
import shutil

import pytest

from support import cmake, meson, reports, tools
from support.mutations import mutations
from support.repository import commit, git, replace

POST = tools.ROOT / "tests/projects/affected"
OF_POST = {"price", "zone", "weight", "surcharge", "stamp"}
VOWELS = "vowels (a|e)"
EVERY = OF_POST | {VOWELS, "words"}


def affected(project, *options):
    return tools.xraykit("affected", project.baseline, *options, cwd=project.source).stdout.splitlines()


def selected(project, *options):
    return set(affected(project, "--since=HEAD", *options))


def record(project, *options, status=0, **how):
    commit(project.source)
    project.configure(*options, **how)
    project.build()
    project.ctest(status=status)
    project.baseline = shutil.copytree(project.report, project.binary.parent / "baseline")
    return project


def copy_of_post(folder, version="system"):
    project = cmake.Project(folder, version)
    shutil.copytree(POST, project.source)
    return project


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def recorded(request, compiler, tmp_path_factory):
    project = copy_of_post(tmp_path_factory.mktemp("affected"))
    project.is_optimised = request.param == "-O2"
    return record(project, f"-DCMAKE_C_FLAGS={request.param}", compiler=compiler)


@pytest.fixture
def post(recorded):
    yield recorded
    git(recorded.source, "reset", "--hard")
    git(recorded.source, "clean", "-fd")


def test_no_change_selects_nothing(post):
    (post.source / "post.c").touch()
    assert selected(post) == set()


@pytest.mark.parametrize("file, old, new, expected", [
    ("post.c", "kilometres < 100)", "kilometres < 101)", {"zone"}),
    ("post.c", "value * 2", "value * 3", {"weight"}),
    ("text.c", "aeiou", "aeiouy", {VOWELS}),
    ("text.c", "count = 1", "count = 2", {"words", "stamp"}),
    ("post.c", "return 85", "return 86", {"stamp", "words"}),
    ("post.c", "    9,", "    8,", OF_POST | {"words"}),
    ("post.c", "= 40", "= 41", OF_POST | {"words"}),
    ("post.c", "int zone_of(int", "int zone_of(char", OF_POST | {"words"}),
    ("post.c", "  const int paid", "#define twice(x) 0\n  const int paid", OF_POST | {"words"}),
    ("post.h", "int grams", "char grams", OF_POST | {"words"}),
    ("limits_of_post.h", "20", "21", OF_POST | {"words"}),
    ("post.c", "int zone_of(int", "/* Two lines,\n   of comment. */\n\nint zone_of(int", set()),
    ("post.h", "int grams;", "int grams;  // With its box.", set()),
    ("post.h", "int grams;", "int grams;  // Goes on \\", OF_POST | {"words"}),
    ("words.txt", "care", "great care", EVERY),
    ("CMakeLists.txt", "enable_testing()", "enable_testing()\nadd_compile_options(-funsigned-char)", EVERY),
])
def test_each_kind_of_change_selects_what_it_can_affect(post, file, old, new, expected):
    replace(post.source / file, old, new)
    assert selected(post) == expected


def test_a_function_that_the_optimiser_has_made_a_constant_still_selects_its_callers(post):
    replace(post.source / "post.c", "return 10;", "return 11;")
    assert {"price"} <= selected(post) <= (OF_POST | {"words"} if post.is_optimised else {"price"})


def test_no_failing_test_is_left_out(post):
    failures = 0
    for kind, found in mutations([*post.source.glob("*.h"), post.source / "post.c"], seed=18).items():
        for mutation in found[:4 if kind == "body" else 1]:
            mutation.apply()
            chosen = selected(post)
            post.build()
            failed = set(re.findall(r"^\s+\d+ - (.*) \((?!Not Run)", post.ctest(status=None).stdout, re.M))
            assert failed <= chosen, mutation
            failures += bool(failed)
            git(post.source, "reset", "--hard")
    assert failures >= 5


def test_reasons_functions_and_ignored_files(post):
    replace(post.source / "post.c", "value * 2", "value * 3")
    (post.source / "NOTES.md").write_text("new\n")
    assert selected(post) == EVERY
    [line] = affected(post, "--since=HEAD", "--why", "--ignore-file=*.md")
    assert re.fullmatch(r"weight\treaches \w+, for the change at post.c:12", line)
    assert affected(post, "--function=twice") == ["weight"]
    assert set(affected(post, "--function=count_*")) == {VOWELS, "words"}


def ran(result):
    return set(re.findall(r"Test +#\d+: (.*?) \.\.\.", result.stdout))


@pytest.mark.parametrize("version", cmake.VERSIONS)
def test_ctest_runs_the_selection_and_new_tests_from_a_merged_report(tmp_path, version):
    project = record(copy_of_post(tmp_path, version))
    tools.xraykit("merge", project.baseline, "-o", tmp_path / "merged")
    project.baseline = tmp_path / "merged"
    assert ran(project.ctest(*affected(project, "--since=HEAD", "--format=ctest"))) == set()

    replace(project.source / "text.c", "aeiou", "aeiouy")
    commit(project.source)
    project.build()
    with (project.binary / "CTestTestfile.cmake").open("a") as tests:
        tests.write("add_test(new true)\n")
    assert ran(project.ctest(*affected(project, "--since=HEAD~1", "--format=ctest"))) == {VOWELS, "new"}
    assert affected(project, "--since=HEAD~1", "--build", project.binary) == [VOWELS, "new"]


@pytest.mark.parametrize("version", meson.VERSIONS)
def test_meson_runs_the_selection(tmp_path, version):
    project = meson.Project(tmp_path, meson.VERSIONS[version]).copy("tests/projects/affected")
    commit(project.source)
    project.setup(SANITIZER="xray")
    project.test()
    project.baseline = shutil.copytree(project.report, tmp_path / "baseline")

    def passed():
        output = project.test(*affected(project, "--since=HEAD", "--format=meson", "--build", project.build)).stdout
        return {name for name in EVERY if re.search(rf"{re.escape(name)} +OK", output)}
    assert passed() == set()
    replace(project.source / "text.c", "aeiou", "aeiouy")
    assert passed() == {VOWELS}


def test_failed_and_untraced_tests_and_uninstrumented_code(tmp_path):
    project = copy_of_post(tmp_path)
    with (project.source / "CMakeLists.txt").open("a") as lists:
        lists.write("add_test(NAME script COMMAND true)\nadd_test(NAME fails COMMAND text_test words none)\n")
    replace(project.source / "text.c", "int count_vowels", "__attribute__((no_instrument_function, "
            "patchable_function_entry(0)))\nint count_vowels")
    record(project, status=8)
    assert selected(project) == {"script", "fails"}
    replace(project.source / "text.c", "aeiou", "aeiouy")
    assert VOWELS in selected(project) and "price" not in selected(project)


def test_what_is_not_known_selects_everything_and_says_why(tmp_path):
    project = record(copy_of_post(tmp_path))
    error = tools.xraykit("affected", project.baseline, "--since=nowhere", cwd=project.source, status=1).stderr
    assert "'nowhere' is no commit" in error
    shutil.rmtree(project.source / ".git")
    (project.source / "other").write_text("history\n")
    commit(project.source)
    result = tools.xraykit("affected", project.baseline, "--since=HEAD", cwd=project.source)
    assert set(result.stdout.splitlines()) == EVERY and "fetch more history" in result.stderr


CASES = """
int first() {
  return 1;
}
int second() {
  return 2;
}
int kept() {
  static const int value = second();
  return value;
}
CASE(one) { CHECK(first() > 0); }
CASE(fills) { CHECK(kept() > 0); }
CASE(reads) { CHECK(kept() > 0); }
CASE(other) { CHECK(1 > 0); }
"""
FRAMEWORKS = {
    "gtest": ("#include <gtest/gtest.h>\n#define CASE(name) TEST(S, name)\n#define CHECK EXPECT_TRUE",
              ["-lgtest_main", "-lgtest"]),
    "doctest": ('#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include "doctest.h"\n'
                '#define CASE(name) TEST_CASE("S, [a] ." #name)', []),
    "catch2": ('#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n'
               '#define CASE(name) TEST_CASE("S, [a] ." #name)', []),
}


@pytest.mark.parametrize("framework", ["gtest", "doctest", pytest.param("catch2", marks=pytest.mark.slow)])
def test_a_binary_runs_the_selected_cases(tmp_path, framework):
    prelude, flags = FRAMEWORKS[framework]
    project = cmake.Project(tmp_path)
    project.source.mkdir()
    source = project.source / "t.cpp"
    source.write_text(prelude + CASES)
    commit(project.source)
    program = tools.build("gcc", tmp_path / "t", source, "-I/usr/include/doctest", *flags)
    project.baseline = tmp_path / "baseline"
    tools.xraykit("run", "-o", project.baseline, "--", program, cwd=project.source)

    def cases_run():
        arguments = affected(project, "--since=HEAD", f"--format={framework}")
        tools.xraykit("run", "-o", tmp_path / "report", "--", program, *arguments, cwd=project.source)
        return {name.rpartition(".")[2] for name in reports.counts(tmp_path / "report") if re.match(r"S\b.*\.", name)}
    assert len(cases_run()) == (framework == "catch2")
    replace(source, "return 2", "return 3")
    assert cases_run() == {"fills", "reads"}, "the second gets the result that the first has left"


HIDDEN = {
    "through a long wrapper": ("static int wrap(int n) {\n  n += 1;\n  n *= 2;\n  n -= 2;\n  n /= 2;\n  n += seven();\n"
                               "  return n;\n}\nint outer(int n) {\n  n += 1;\n  n -= 1;\n  n *= 1;\n  n += 0;\n"
                               "  return wrap(n);\n}\nint use() { return outer(0); }", "return 7", "return 8"),
    "after a space": ("static int wrap() { return seven (); }\nint use() { return wrap(); }", "return 7", "return 8"),
    "in a table": ("static int (*const table[])() = {seven};\nint use() { return table[0](); }",
                   "return 7", "return 8"),
    "pasted": ("#define CALL(end) sev##end()\nint use() { return CALL(en); }", "return 7", "return 8"),
    "in a raw string": ('const char text[] = R"(abc\nde)";\nint use() { return sizeof text; }', "abc\n", "abc\n\n"),
    "by its line": ("int use() { return __LINE__ + 3; }", "  return 7", "  ;\n  return 7"),
    "by a built-in": ("int use() { return __builtin_LINE() + 3; }", "  return 7", "  ;\n  return 7"),
    "in a section": ('void unused() {\n  static const int entry __attribute__((section("list"), used)) = 7;\n}\n'
                     'extern const int __start_list;\nint use() { return __start_list; }', "= 7", "= 8"),
    "behind a macro": ("#define FIXED constexpr\n#define SMALL FIXED inline\nSMALL int value() {\n  return 3 + 4;\n}\n"
                       "int (*keep)() = value;\nint kept = value();\nint use() { return kept; }", "+ 4", "+ 5"),
    "in a range": ("struct Run {\n  static constexpr int at[9] = {};\n  const int* begin() const {\n"
                   "    return at;\n  }\n  const int* end() const {\n    return at + 7;\n  }\n};\n"
                   "int use() { int n = 0; for (int x : Run()) n += x + 1; return n; }", "at + 7", "at + 8"),
    "by the compiler": ("auto same = [](int n) {\n  return n;\n};\nconstexpr int kSize = same(7);\n"
                        "int use() { return kSize; }\nint direct(int n) { return same(n); }", "return n;", "return 1;"),
}


@pytest.mark.parametrize("way", HIDDEN)
def test_a_use_that_leaves_no_call_is_selected(compiler, way, tmp_path):
    code, old, new = HIDDEN[way]
    project = record(cmake.Project(tmp_path).write("""
        set(CMAKE_CXX_STANDARD 17)
        add_executable(t main.cpp code.cpp)
        add_test(NAME uses COMMAND t)
    """, {"code.cpp": f"int seven() {{\n  return 7;\n}}\n{code}\n",
          "main.cpp": "int use();\nint main() { return use() != 7; }\n"}, "CXX"), "-DCMAKE_CXX_FLAGS=-O2",
        compiler=compiler)
    replace(project.source / "code.cpp", old, new)
    project.build()
    project.ctest(status=8)
    assert selected(project) == {"uses"}


def test_a_function_that_has_left_no_code_selects_only_its_users(compiler, tmp_path):
    project = record(cmake.Project(tmp_path).write("""
        add_executable(t main.cpp code.cpp)
        add_test(NAME uses COMMAND t)
        add_test(NAME other COMMAND t other)
    """, {"small.h": "inline int seven() {\n  return 7;\n}\n",
          "code.cpp": '#include "small.h"\nint use() {\n  return seven();\n}\nint other() {\n  return 7;\n}\n',
          "main.cpp": "int use(), other();\nint main(int n, char**) { return (n > 1 ? other() : use()) != 7; }\n"},
        "CXX"), "-DCMAKE_CXX_FLAGS=-O2", compiler=compiler)
    replace(project.source / "small.h", "return 7", "return 8")
    assert selected(project) == {"uses"}


def test_cases_that_share_what_was_worked_out_once(compiler, tmp_path):
    project = cmake.Project(tmp_path)
    project.source.mkdir()
    source = project.source / "t.cpp"
    source.write_text("""#include <gtest/gtest.h>
pthread_once_t once = PTHREAD_ONCE_INIT;
int shared;
void fill() {
  shared = 41;
}
int fetch() {
  pthread_once(&once, fill);
  return shared;
}
int make() {
  return 51;
}
thread_local int own = make();
TEST(Once, A) { fetch(); }
TEST(Once, B) { fetch(); }
TEST(Own, A) { ++own; }
TEST(Own, B) { ++own; }
""")
    commit(project.source)
    program = tools.build(compiler, tmp_path / "t", source, "-lgtest_main", "-lgtest")
    project.baseline = tmp_path / "baseline"
    tools.xraykit("run", "-o", project.baseline, "--", program, cwd=project.source)
    for number, suite in (("41", "Once"), ("51", "Own")):
        replace(source, number, "7")
        assert selected(project) == {"t", f"t/{suite}.A", f"t/{suite}.B"}
        git(project.source, "reset", "--hard")


def test_code_that_a_generator_runs_selects_every_test(tmp_path):
    project = copy_of_post(tmp_path)
    (project.source / "print.c").write_text("int count_words(const char*);\nint main(void) { count_words(\"\"); }\n")
    with (project.source / "CMakeLists.txt").open("a") as lists:
        lists.write("add_executable(print print.c text.c)\nadd_custom_command(OUTPUT made.h COMMAND print > made.h)\n")
    record(project)
    replace(project.source / "post.c", "value * 2", "value * 3")
    assert selected(project) == {"weight"}
    replace(project.source / "text.c", "count = 1", "count = 2")
    assert selected(project) == EVERY


def test_a_modules_constant_selects_its_importers(tmp_path):
    project = record(cmake.Project(tmp_path).write("""
        cmake_policy(VERSION 4.4)
        set(CMAKE_CXX_STANDARD 23)
        add_library(k STATIC)
        target_sources(k PUBLIC FILE_SET CXX_MODULES FILES k.cppm part.cppm)
        foreach(name constant call apart)
          add_executable(${name} ${name}.cpp)
          target_link_libraries(${name} k)
          add_test(NAME ${name} COMMAND ${name})
        endforeach()
    """, {"k.cppm": "export module k;\nexport import :part;\nexport int get() {\n  return limit + 1;\n}\n",
          "part.cppm": "export module k:part;\nexport constexpr int limit = 10;\nexport int unused() { return 0; }\n",
          "constant.cpp": "import k;\nint main() { return limit != 10; }\n",
          "call.cpp": "import k;\nint main() { return get() != 11; }\n",
          "apart.cpp": "int main() {}\n"}, "CXX"))
    replace(project.source / "k.cppm", "limit + 1", "limit + 2")
    assert selected(project) == {"call"}
    replace(project.source / "part.cppm", "= 10", "= 0")
    assert selected(project) == {"constant", "call"}


@pytest.mark.parametrize("flags, user, old, new", [
    ("", 'const char text[] = {\n#embed "size.h"\n};\nint main() { return text[3] != \'a\'; }\n', "// a", "// b"),
    ("-fimplicit-constexpr", '#include "size.h"\nconstexpr int n = size();\nint main() { return n != 4; }\n', "4", "5"),
], ids=["embed", "implicit-constexpr"])
def test_what_the_compiler_used_selects_a_test_that_never_called_it(tmp_path, flags, user, old, new):
    project = record(cmake.Project(tmp_path).write(f"""
        add_compile_options(-std=c++26 {flags})
        foreach(name user caller)
          add_executable(${{name}} ${{name}}.cpp)
          add_test(NAME ${{name}} COMMAND ${{name}})
        endforeach()
    """, {"size.h": "// a\ninline int size() {\n  return 4;\n}\n", "user.cpp": user,
          "caller.cpp": '#include "size.h"\nint main() { int (*volatile f)() = size; return f() != 4; }\n'}, "CXX"))
    replace(project.source / "size.h", old, new)
    assert "user" in selected(project)
