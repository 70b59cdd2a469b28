#include <doctest/doctest.h>

#include <set>
#include <thread>

#include "fixtures.h"
#include "report/folder_names.h"
#include "report/staged_folder.h"
#include "support/error.h"

using namespace xraykit;
using namespace xraykit::fixtures;
namespace fs = std::filesystem;

namespace {

void publish(const fs::path& destination, const std::string& text, const std::vector<fs::path>& inputs = {}) {
  StagedFolder folder(destination, inputs);
  write_text(folder.path() / "summary.txt", text);
  write_text(folder.path() / "index.html", text);
  folder.publish();
}

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    names.insert(entry.path().filename());
  return names;
}

}  // namespace

TEST_CASE("folder names are safe and distinct") {
  FolderNames folders;
  CHECK(folders.claim("Parser.Empty_file-2") == "Parser.Empty_file-2");
  std::set<std::string> seen;
  for (const std::string& test : std::vector<std::string>{"a",
                                                          "A",
                                                          "a",
                                                          "a-2",
                                                          "a-2",
                                                          "a/b",
                                                          "a;b",
                                                          "a_b",
                                                          "..",
                                                          ".",
                                                          "",
                                                          "-rf",
                                                          "../../x",
                                                          "[x] ::y",
                                                          "日本語",
                                                          "中文",
                                                          "nul",
                                                          "COM1.x",
                                                          "a~b",
                                                          "\xff\n",
                                                          std::string(300, 'x') + "1",
                                                          std::string(300, 'x') + "2"}) {
    std::string name = folders.claim(test);
    CAPTURE(name);
    CHECK(name.size() < 100);
    CHECK(name.find_first_of(".-") != 0);
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    CHECK(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string::npos);
    CHECK((name != "nul" && !name.empty() && seen.insert(name).second));
  }
}

TEST_CASE("a report takes the place of the last, which becomes the previous") {
  const Scratch scratch;
  fs::create_directory(scratch / "report");
  publish(scratch / "report/", "1");
  CHECK(names_in(scratch / "") == std::set<std::string>{"report"});
  publish(scratch / "report", "2");
  publish(scratch / "report", "3");
  {
    const StagedFolder abandoned(scratch / "report", {});
  }
  CHECK(read_text(scratch / "report/summary.txt") == "3");
  CHECK(read_text(scratch / "report.previous/summary.txt") == "2");
  CHECK(names_in(scratch / "") == std::set<std::string>{"report", "report.previous"});
}

TEST_CASE("what is not a report is never replaced") {
  const Scratch scratch;
  write_text(scratch / "folder/mine", "kept");
  write_text(scratch / "file", "kept");
  write_text(scratch / "report.previous/mine", "kept");
  fs::create_directory_symlink(scratch / "folder", scratch / "link");
  for (const char* name : {"folder", "file", "link"})
    CHECK_THROWS_WITH_AS(publish(scratch / name, "1"), doctest::Contains("not an xraykit report"), Error);
  publish(scratch / "report", "1");
  publish(scratch / "report", "2");
  StagedFolder overtaken(scratch / "late", {});
  write_text(scratch / "late/mine", "kept");
  CHECK_THROWS_AS(overtaken.publish(), Error);
  for (const char* name : {"folder/mine", "file", "report.previous/mine", "late/mine"})
    CHECK(read_text(scratch / name) == "kept");
}

TEST_CASE("a report never replaces its own input") {
  const Scratch scratch;
  publish(scratch / "report", "1");
  publish(scratch / "report", "2");
  fs::create_directory_symlink(scratch / "report/tests", scratch / "link");
  for (const char* input : {"report", "report/tests", "report.previous", "link"})
    CHECK_THROWS_WITH_AS(publish(scratch / "report", "3", {scratch / input}),
                         doctest::Contains("its own input"), Error);
  publish(scratch / "report", "4", {scratch / "", scratch / "report2"});
  CHECK(read_text(scratch / "report/summary.txt") == "4");
}

TEST_CASE("runs that race each land whole") {
  const Scratch scratch;
  {
    std::vector<std::jthread> runs;
    for (int run = 0; run < 4; ++run)
      runs.emplace_back([&, run] {
        for (int round = 0; round < 50; ++round)
          CHECK_NOTHROW(publish(scratch / "report", fmt::format("{} {}", run, round)));
      });
  }
  CHECK(names_in(scratch / "") == std::set<std::string>{"report", "report.previous"});
  for (const char* name : {"report", "report.previous"})
    CHECK(read_text(scratch / name / "summary.txt") == read_text(scratch / name / "index.html"));
}

TEST_CASE("what a killed run left is swept away, but not what a slow run is using") {
  const Scratch scratch;
  const StagedFolder slow(scratch / "report", {});
  write_text(scratch / ".xraykit-staging-killed/new/file", "");
  for (const fs::path& folder : {slow.path().parent_path(), scratch / ".xraykit-staging-killed"})
    fs::last_write_time(folder, fs::file_time_type::clock::now() - std::chrono::hours(1));
  publish(scratch / "report", "1");
  CHECK(fs::exists(slow.path()));
  CHECK(!fs::exists(scratch / ".xraykit-staging-killed"));
}
