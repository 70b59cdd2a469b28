#include "report/test_files.h"

#include <algorithm>
#include <mutex>

#include "analysis/library_folding.h"
#include "formats/report.h"
#include "write/account_table.h"
#include "write/stacks.h"
#include "write/time_trace.h"
#include "write/trace_event.h"
#include "write/view.h"

namespace xraykit {
namespace {

constexpr size_t kMostAccountRows = 200;

// A library function is shown on its own only if the test spent a twentieth of its time there, as in a
// std::regex.
std::vector<bool> minor_library_functions(const Profile& profile, std::span<const FunctionAccount> rows) {
  uint64_t whole = 0;
  for (const FunctionAccount& row : rows) whole += row.self;
  std::vector<bool> minor = library_functions(profile.functions);
  for (const FunctionAccount& row : rows)
    if (row.total > whole / 20 && origin_of(profile.functions[row.function]) == Origin::kStandardLibrary)
      minor[row.function] = false;
  for (FunctionId id = 0; id < minor.size(); ++id)
    if (is_static_initializer(profile.functions[id])) minor[id] = true;
  return minor;
}

// The project's functions. Where there is a test case, those that only register it are not the test's own.
std::vector<bool> own_functions(const Profile& profile) {
  std::vector<bool> own = library_functions(profile.functions), in_case(own.size());
  own.flip();
  std::vector<bool> outside = in_case;
  for (const Thread& thread : profile.threads) {
    std::vector<bool> is_inside(thread.tree.size());
    for (NodeId id = 1; id < thread.tree.size(); ++id) {
      const FunctionId function = thread.tree[id].function;
      is_inside[id] =
          is_inside[thread.tree[id].parent] || profile.functions[function].kind == Function::Kind::kTestCase;
      (is_inside[id] && thread.tree[id].stats.count != 0 ? in_case : outside)[function] = true;
    }
  }
  const bool has_case = std::ranges::contains(in_case, true);
  for (FunctionId id = 0; has_case && id < own.size(); ++id)
    own[id] = own[id] && (in_case[id] || !outside[id]);
  return own;
}

}  // namespace

FunctionRef TestFiles::readable(const FunctionRef& function) {
  if (function->xray_id != 0 || function->kind != Function::Kind::kCode) return function;
  if (const std::shared_lock lock(mutex_); readable_.contains(function)) return readable_.at(function);
  const auto shortened = std::make_shared<Function>(*function);
  shortened->name = short_name(*function);
  const std::lock_guard lock(mutex_);
  return readable_.try_emplace(function, shortened).first->second;
}

// With the hidden functions folded out of its trees, and only the functions that are left.
Profile TestFiles::own_part(const Profile& profile, const std::vector<bool>& hidden) {
  Profile own = {.processes = profile.processes,
                 .unlisted = profile.unlisted,
                 .measures_cpu = profile.measures_cpu,
                 .notes = profile.notes};
  constexpr FunctionId kUnused = UINT32_MAX;
  std::vector<FunctionId> ids(profile.functions.size(), kUnused);
  const auto use = [&](FunctionId& function) {
    if (ids[function] == kUnused)
      ids[function] = own.functions.intern(readable(profile.functions.ref(function)));
    function = ids[function];
  };
  for (const Thread& whole : profile.threads) {
    Thread& thread = own.threads.emplace_back(Thread{.process = whole.process,
                                                     .tid = whole.tid,
                                                     .name = whole.name,
                                                     .timeline = whole.timeline,
                                                     .details = whole.details,
                                                     .marks = whole.marks,
                                                     .open_stack = whole.open_stack});
    const CallTree folded = fold_library(whole.tree, hidden);
    for (NodeId id = 1; id < folded.size(); ++id) {
      FunctionId function = folded[id].function;
      use(function);
    }
    thread.tree.merge(folded, ids);
    for (const PathlessCalls& calls : whole.pathless) {
      if (hidden[calls.callee]) continue;
      use(thread.pathless.emplace_back(calls).caller);
      use(thread.pathless.back().callee);
    }
    for (auto* spans : {&thread.timeline, &thread.open_stack})
      for (Span& span : *spans) use(span.function);
  }
  return own;
}

void TestFiles::write_account(const std::filesystem::path& path, const Profile& profile,
                              std::span<const FunctionAccount> rows, size_t most_rows) {
  std::vector<const FunctionAccount*> ranked;
  for (const FunctionAccount& row : rows) ranked.push_back(&row);
  const std::vector<bool> is_own = own_functions(profile);
  const std::span libraries(
      std::stable_partition(ranked.begin(), ranked.end(),
                            [&](const FunctionAccount* row) -> bool { return is_own[row->function]; }),
      ranked.end());
  // A fifth of the rows is kept for the libraries.
  const size_t own =
      std::min(ranked.size() - libraries.size(), most_rows - std::min(libraries.size(), most_rows / 5));
  Profile named = {.ticks_per_second = profile.ticks_per_second};
  std::vector<FunctionAccount> shown;
  for (const auto& [part, count] : {std::pair(std::span(ranked).first(ranked.size() - libraries.size()), own),
                                    std::pair(libraries, std::min(libraries.size(), most_rows - own))}) {
    std::ranges::partial_sort(
        part, part.begin() + static_cast<ptrdiff_t>(count), {},
        [](const FunctionAccount* row) { return std::pair(~row->total, row->function); });
    for (const FunctionAccount* row : part.first(count))
      shown.emplace_back(*row).function =
          named.functions.intern(readable(profile.functions.ref(row->function)));
  }
  write_directly(path, [&](Output& out) {
    write_account_text(named, shown, rows.size(), out, NameStyle::kFull);
    if (shown.size() < rows.size())
      out.print("And {} with smaller sums; 'xraykit account' lists them all.\n",
                counted(rows.size() - shown.size(), "function"));
    for (const Note& note : profile.notes.all()) out.print("Note: {}\n", note.message());
  });
}

Notes TestFiles::write(const std::filesystem::path& folder, const Profile& profile,
                       std::span<const FunctionAccount> rows, size_t most_rows) {
  write_account(folder / formats::report::kAccountText, profile, rows, std::min(most_rows, kMostAccountRows));
  const Profile own = own_part(profile, minor_library_functions(profile, rows));
  write_directly(folder / formats::report::kStacks, [&](Output& out) { write_stacks_text(own, out); });
  write_directly(folder / formats::report::kTrace,
                 [&](Output& out) { write_trace_event(own, kViewerLimits, out); });
  const std::filesystem::path named = folder / formats::report::named_trace(folder.filename());
  std::error_code no_links;
  create_hard_link(folder / formats::report::kTrace, named, no_links);
  if (no_links) copy_file(folder / formats::report::kTrace, named, no_links);
  Notes notes;
  write_directly(folder / formats::report::kTimeTrace, [&](Output& out) {
    if (const size_t left_out = write_time_trace(own, granularity_, out, most_rows))
      notes.add({"budget_totals", "of the smallest Total rows are left out of time-trace.json", left_out});
  });
  return notes;
}

}  // namespace xraykit
