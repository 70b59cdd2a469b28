#include "analysis/library_folding.h"

#include <algorithm>
#include <atomic>

#include "names/readable_name.h"

namespace xraykit {
namespace {

// Matched anywhere in "/FILE/", so that they hold for vendored copies too.
constexpr std::string_view kStandardPaths[] = {"/include/c++/",    "-linux-gnu/c++/",   "/libstdc++-v3/",
                                               "/libcxx/include/", "/lib/clang/",       "/lib/gcc/",
                                               "-linux-gnu/bits/", "/usr/include/bits/"};
constexpr std::string_view kFrameworkPaths[] = {
    // GoogleTest.
    "/include/gtest/", "/include/gmock/", "/googletest/src/", "/googlemock/src/", "/gtest/src/",
    "/gmock/src/", "/gtest.h/", "/gmock.h/", "/gtest-all.cc/", "/gmock-gtest-all.cc/",
    // Others.
    "/doctest.h/", "/doctest/parts/", "/src/catch2/", "/include/catch2/", "/catch.hpp/",
    "/catch_amalgamated.", "/boost/test/", "/boost/ut.hpp/", "/include/cppunit/", "/src/CppUTest/",
    "/include/CppUTest/", "/include/benchmark/benchmark.h/", "/unity.c/", "/cmocka.c/", "/include/xraykit/"};

constexpr std::string_view kStandardNamespaces[] = {
    "std::", "__gnu_cxx::", "__gnu_debug::", "__cxxabiv1::", "__pstl::", "__gthread_"};
constexpr std::string_view kFrameworkNamespaces[] = {
    "testing::",           "doctest::", "Catch::",         "boost::unit_test::",
    "boost::test_tools::", "CppUnit::", "xraykit_detail::"};

Origin search_paths(const std::string& file) {
  const auto is_inside = [path = "/" + file + "/"](std::string_view part) { return path.contains(part); };
  if (std::ranges::any_of(kStandardPaths, is_inside)) return Origin::kStandardLibrary;
  return std::ranges::any_of(kFrameworkPaths, is_inside) ? Origin::kTestFramework : Origin::kProject;
}

// Files are few, and each takes a long search.
Origin origin_by_file(const std::string& file) {
  thread_local tsl::robin_map<std::string, Origin> known;
  const auto found = known.find(file);
  return found != known.end() ? found->second : known[file] = search_paths(file);
}

Origin origin_by_name(const std::string& name) {
  // The return type is no evidence.
  const auto is_inside = [qualified = short_name(name)](std::string_view scope) {
    return qualified.starts_with(scope);
  };
  if (std::ranges::any_of(kStandardNamespaces, is_inside)) return Origin::kStandardLibrary;
  return std::ranges::any_of(kFrameworkNamespaces, is_inside) ? Origin::kTestFramework : Origin::kProject;
}

// GoogleTest's macros for parameterised tests define these in the project's file, and it calls them as it
// starts.
bool is_made_by_macro(std::string_view name) {
  return name.ends_with("::AddToRegistry()") ||
         (name.contains("gtest_") && name.contains("_EvalGenerateName_"));
}

// What goes with a library call's self time to its caller.
CallStats time_parts_of(const CallStats& stats) {
  return {.overhead = stats.overhead, .off_cpu = stats.off_cpu, .wait = stats.wait};
}

// These calls have no path, so only a direct call from project code can be folded.
void fold_pathless_calls(std::vector<PathlessCalls>& pathless, const std::vector<bool>& library) {
  for (PathlessCalls& calls : pathless)
    if (library[calls.callee] && !library[calls.caller])
      calls = {.caller = calls.caller,
               .callee = calls.caller,
               .stats = time_parts_of(calls.stats),
               .self = calls.self};
}

}  // namespace

bool is_contract_helper(std::string_view name) {
  return name.starts_with("__tu_has_violation") || name.starts_with("__tu_terminate_wrapper");
}

Origin origin_of(const Function& function) {
  if (function.kind != Function::Kind::kCode) return Origin::kProject;
  std::atomic<size_t>& known = function.origin.value;
  if (known.load(std::memory_order_relaxed) == 0) {
    // The compiler makes one of these in the project's file for each thread_local that a header declares.
    constexpr std::string_view kOfThreadLocal = "TLS init function for ";
    const Origin origin = is_made_by_macro(function.name)     ? Origin::kTestFramework
                          : is_contract_helper(function.name) ? Origin::kStandardLibrary
                          : function.name.starts_with(kOfThreadLocal)
                              ? origin_by_name(function.name.substr(kOfThreadLocal.size()))
                          : function.file.empty() ? origin_by_name(function.name)
                                                  : origin_by_file(function.file);
    known.store(static_cast<size_t>(origin) + 1, std::memory_order_relaxed);
  }
  return static_cast<Origin>(known.load(std::memory_order_relaxed) - 1);
}

std::vector<Origin> origins_of(const FunctionTable& functions) {
  std::vector<Origin> origins;
  origins.reserve(functions.size());
  for (FunctionId id = 0; id < functions.size(); ++id) origins.push_back(origin_of(functions[id]));
  return origins;
}

bool is_library(const Function& function) { return origin_of(function) != Origin::kProject; }

bool is_static_initializer(const Function& function) {
  constexpr std::string_view kNames[] = {"__cxx_global_var_init", "_GLOBAL__sub_I_",
                                         "__static_initialization_and_destruction_"};
  return std::ranges::any_of(kNames, [&](std::string_view name) { return function.name.starts_with(name); });
}

std::vector<bool> library_functions(const FunctionTable& functions) {
  std::vector<bool> library;
  for (const Origin origin : origins_of(functions)) library.push_back(origin != Origin::kProject);
  return library;
}

std::vector<NodeId> find_owners(const CallTree& tree, const std::vector<bool>& library) {
  std::vector<NodeId> owners(tree.size(), CallTree::kRoot);
  for (NodeId id = 1; id < tree.size(); ++id)
    owners[id] =
        library[tree[id].function] && tree[id].parent != CallTree::kRoot ? owners[tree[id].parent] : id;
  return owners;
}

CallTree fold_library(const CallTree& tree, const std::vector<bool>& library) {
  const std::vector<uint64_t> self = tree.self_times();
  const std::vector<NodeId> owners = find_owners(tree, library);
  CallTree folded;
  size_t kept = 0;
  for (NodeId id = 0; id < tree.size(); ++id) kept += owners[id] == id ? 1 : 0;
  folded.reserve(kept);
  std::vector<NodeId> places(tree.size(), CallTree::kRoot);
  for (NodeId id = 1; id < tree.size(); ++id) {
    const CallTree::Node& node = tree[id];
    const bool stays = owners[id] == id;
    places[id] = stays ? folded.child(places[node.parent], node.function) : places[owners[id]];
    CallStats stats = stays ? node.stats : time_parts_of(node.stats);
    stats.overhead = std::min(node.stats.overhead, self[id]);  // So that net times add up as before.
    folded[places[id]].stats += stats;
  }
  return folded;
}

std::vector<Span> fold_library(std::span<const Span> spans, const std::vector<bool>& library) {
  std::vector<Span> kept;
  std::vector<uint32_t> open;  // The original depths of the kept calls around this one.
  for (Span span : spans) {
    while (!open.empty() && open.back() >= span.depth) open.pop_back();
    if (library[span.function] && !open.empty()) continue;
    open.push_back(span.depth);
    span.depth = static_cast<uint32_t>(open.size() - 1);
    kept.push_back(span);
  }
  return kept;
}

void fold_library(Profile& profile) { fold_library(profile, library_functions(profile.functions)); }

void fold_library(Profile& profile, const std::vector<bool>& library) {
  for (Thread& thread : profile.threads) {
    thread.tree = fold_library(thread.tree, library);
    thread.timeline = fold_library(thread.timeline, library);
    thread.open_stack = fold_library(thread.open_stack, library);
    fold_pathless_calls(thread.pathless, library);
  }
}

}  // namespace xraykit
