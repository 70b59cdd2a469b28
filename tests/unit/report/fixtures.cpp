#include "fixtures.h"

#include <cstdlib>
#include <ranges>

#include "report/folder_names.h"
#include "report/report_writer.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/output.h"

namespace xraykit::fixtures {
namespace {

namespace fs = std::filesystem;

void add_calls(Profile& profile, CallTree& tree, NodeId leaf, uint64_t count, uint64_t self) {
  const uint64_t each = self / std::max<uint64_t>(count, 1);
  tree[leaf].stats += {.count = count, .timed = count, .overhead = self / 10, .min = each, .max = each};
  profile.latency(tree[leaf].function).add(each, count);
  for (NodeId id = leaf; id != CallTree::kRoot; id = tree[id].parent) tree[id].stats.total += self;
}

}  // namespace

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "xraykit-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw file_error("make", name);
  path_ = name;
}

Scratch::~Scratch() { fs::remove_all(path_); }

void write_text(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  Output out(path);
  out.write(text);
  out.commit();
}

std::string read_text(const fs::path& path) { return std::string(MappedFile(path).bytes()); }

FunctionId id_of(Profile& profile, const std::string& name) {
  if (name.starts_with("case "))
    return profile.functions.intern(named_function(name.substr(5), Function::Kind::kTestCase));
  return profile.functions.intern(named_function(name, Function::Kind::kCode));
}

Profile profile_of(const std::vector<Path>& paths) {
  Profile profile;
  profile.processes.push_back(
      {.pid = 7, .name = "program", .ending = Process::Ending::kExit, .instrumentation = "sleds"});
  CallTree& tree = profile.threads.emplace_back(Thread{.tid = 7}).tree;
  for (const Path& path : paths) {
    NodeId node = CallTree::kRoot;
    for (const auto frame : path.frames | std::views::split(';'))
      node = tree.child(node, id_of(profile, {frame.begin(), frame.end()}));
    add_calls(profile, tree, node, path.count, path.self);
  }
  return profile;
}

Profile random_profile(std::mt19937& random, unsigned cases) {
  Profile profile = profile_of({});
  profile.threads.push_back({.tid = 8, .name = "worker"});
  for (Thread& thread : profile.threads)
    for (unsigned step = 0; step < 200; ++step) {
      const bool is_case = cases != 0 && random() % 10 == 0;
      const std::string name =
          is_case ? fmt::format("case {}", random() % cases) : fmt::format("f{}", random() % 25);
      const NodeId node =
          thread.tree.child(static_cast<NodeId>(random() % thread.tree.size()), id_of(profile, name));
      add_calls(profile, thread.tree, node, 1 + random() % 50, random() % 300'000);
    }
  return profile;
}

Figures figures_of(const Profile& profile) {
  Figures figures;
  for (const FunctionAccount& row : account_functions(profile))
    figures[profile.functions[row.function].name] = {row.count, row.timed, row.total, row.self, row.net_self};
  return figures;
}

ReportResult write_report(const ReportRequest& request, std::vector<TestProfile> tests) {
  ReportWriter writer(request, {});
  FolderNames folders;
  for (auto& [test, profile] : tests) test.directory = test_directory(folders.claim(test.name));
  writer.add_tests(tests.size(), [&](size_t index) { return std::vector{tests[index]}; });
  return std::move(writer).finish({}, std::nullopt);
}

}  // namespace xraykit::fixtures
