#include <algorithm>

#include "affected/runner_arguments.h"
#include "cli/command.h"
#include "read/source_map_json.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"
#include "write/view.h"

namespace xraykit {
namespace {

Impact impact_of_changes(const Arguments& arguments, const SourceMap& map) {
  const std::string folder = arguments.text("repository", ".");
  const std::optional<Git> git = Git::around(folder);
  if (!git)
    throw Error("'{}' is in no git repository; run this in the project, or name it with --repository",
                printable(folder));
  const std::string since = git->commit(arguments.text("since"));
  if (since.empty())
    throw Error("'{}' is no commit of '{}'; check the name, or fetch more history",
                printable(arguments.text("since")), printable(git->top().native()));
  if (map.revision.empty())
    return {
        "is in a report that does not know its revision; make the report in a git checkout, and merge only "
        "reports of one commit"};
  if (git->commit(map.revision).empty())
    return {fmt::format("is in a report of commit {:.12}, which this repository lacks; fetch more history",
                        printable(map.revision))};
  return find_impact(*git, map, since, arguments.texts("ignore-file"));
}

std::string binary_of(const Arguments& arguments, const std::vector<Test>& tests) {
  std::set<std::string> binaries;
  for (const Test& test : tests)
    if (!test.case_of.empty()) binaries.insert(test.case_of);
  // One that the report does not know is new, or has one case, and runs whole.
  if (arguments.has("test") && !binaries.contains(arguments.text("test")))
    print_notice(fmt::format("the report has no cases of '{}', so all of them are selected",
                             printable(arguments.text("test"))));
  if (arguments.has("test") || binaries.empty()) return arguments.text("test", "-");
  if (binaries.size() > 1)
    throw Error("the report has several binaries with cases; name one with --test, as '{}'",
                printable(*binaries.begin()));
  return *binaries.begin();
}

Words names_of(const Arguments& arguments, const std::vector<Test>& tests, Selection selection) {
  Words names;
  std::set<std::string> known;
  for (const Test& test : tests)
    if (known.insert(test.name).second && selection.contains(test.name)) names.push_back(test.name);
  for (const std::string& name :
       arguments.has("build") && arguments.has("since") ? tests_of_build(arguments.text("build")) : Words{})
    if (known.insert(name).second) selection.emplace(names.emplace_back(name), "is new");
  for (std::string& name : names)
    name = printable(name) + (arguments.flag("why") ? "\t" + printable(selection.at(name)) : "");
  return names;
}

int affected_main(const Arguments& arguments) {
  if (arguments.has("since") == arguments.has("function"))
    throw Error("give either --since REV or --function GLOB");
  const ReportFolder report = std::move(open_reports(arguments.operands.front()).back());
  const std::vector<Test>& tests = report.index().tests;
  const SourceMap map = read_source_map(report).value_or(SourceMap());
  const Impact impact = arguments.has("since") ? impact_of_changes(arguments, map) : Impact();
  if (!impact.on_everything.empty())
    print_notice("every test is selected, because each " + printable(impact.on_everything));
  const Selection selection = arguments.has("since")
                                  ? select_affected(report, map, impact)
                                  : select_reaching(report, map, arguments.texts("function"));

  const std::string format = arguments.text("format");
  const Words lines =
      format == "names"   ? names_of(arguments, tests, selection)
      : format == "ctest" ? ctest_arguments(tests, selection)
      : format == "meson"
          ? meson_arguments(tests, selection, arguments.text("build", (report.path() / "..").native()))
          : case_arguments(tests, selection, binary_of(arguments, tests), format);
  Output out("-");
  for (const std::string& line : lines) out.print("{}\n", line);
  out.commit();
  return 0;
}

}  // namespace

Command affected_command() {
  return {
      .name = "affected",
      .summary = "List the tests that a change can affect, or that reach a function",
      .operands = "REPORT",
      .least_operands = 1,
      .most_operands = 1,
      .options =
          {{.name = "since",
            .value = "REV",
            .help = "the changes of the working tree since this git revision"},
           {.name = "function",
            .value = "GLOB",
            .help = "the tests that reach such a function; may be repeated"},
           {.name = "why", .help = "give the reason after each name"},
           {.name = "format",
            .aliases = {"f"},
            .value = "FORMAT",
            .help = "names, or that runner's arguments, one a line",
            .choices = {"names", "ctest", "meson", "gtest", "doctest", "catch2"}},
           {.name = "build",
            .value = "DIR",
            .help = "the build directory, which knows the tests that are new"},
           {.name = "test",
            .value = "NAME",
            .help = "the binary whose cases gtest, doctest or catch2 is for"},
           {.name = "ignore-file", .value = "GLOB", .help = "files that no test depends on; may be repeated"},
           {.name = "repository", .value = "DIR", .help = "the git checkout (default: the current folder)"}},
      .examples =
          {"xraykit affected build/xray-report --since main --why",
           "xraykit affected baselines --since HEAD --format=ctest | xargs -d '\\n' ctest --test-dir build",
           "xraykit affected build/xray-report --function 'Parser::*'"},
      .run = affected_main};
}

}  // namespace xraykit
