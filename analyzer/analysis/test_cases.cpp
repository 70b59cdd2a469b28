#include "analysis/test_cases.h"

#include <algorithm>
#include <map>
#include <optional>

#include "analysis/account.h"
#include "formats/histogram.h"

namespace xraykit {
namespace {

using CaseId = uint32_t;
constexpr CaseId kNoCase = UINT32_MAX;

uint64_t end_of(const Span& span) { return span.start + span.duration; }

// One case's profile as it is filled, with ids of its own.
class CaseBuilder {
 public:
  CaseBuilder(const Profile& whole, FunctionId span) : whole_(&whole), result_{whole.functions[span].name} {
    result_.profile.measures_cpu = whole.measures_cpu;
  }

  FunctionId function(FunctionId in_whole) {
    const FunctionId id = result_.profile.functions.intern(whole_->functions.ref(in_whole));
    if (id == origins_.size()) origins_.push_back(in_whole);
    return id;
  }

  uint32_t process(uint32_t in_whole) {
    const auto [entry, added] = processes_.try_emplace(in_whole, processes_.size());
    if (added) result_.profile.processes.push_back(whole_->processes[in_whole]);
    return entry->second;
  }

  void add(Incident incident) {
    incident.process = process(incident.process);
    result_.profile.incidents.push_back(std::move(incident));
  }

  void take_open_stack(Thread& source) {
    Thread& part = part_of(source);
    for (const Span& open : std::exchange(source.open_stack, {})) part.open_stack.push_back(span(open));
    part.state = std::exchange(source.state, {});
    part.last_calls = std::exchange(source.last_calls, {});
  }

  Span span(Span in_whole) {
    in_whole.function = function(in_whole.function);
    return in_whole;
  }

  // The case's part of a thread. Threads are split one after another, so it is the last one or a new one.
  Thread& part_of(const Thread& source) {
    std::vector<Thread>& threads = result_.profile.threads;
    if (std::exchange(last_source_, &source) != &source)
      threads.push_back({.process = process(source.process), .tid = source.tid, .name = source.name});
    return threads.back();
  }

  // Other threads and forked children are inside the span too, but only the one that began it lives as long.
  void ran_for(const CallStats& span) {
    uint64_t& longest = span.count != 0 ? result_.duration : longest_elsewhere_;
    longest = std::max(longest, span.total);
  }

  void add(Holdup holdup) {
    result_.profile.holdups.emplace_back(holdup).function = function(holdup.function);
  }

  void add(PathlessCalls calls, Thread& part) {
    calls.caller = function(calls.caller);
    calls.callee = function(calls.callee);
    calls.test_case.reset();
    part.pathless.push_back(calls);
  }

  TestCase finish() && {
    Profile& profile = result_.profile;
    profile.modules = whole_->modules;
    if (result_.duration == 0) result_.duration = longest_elsewhere_;
    for (const FunctionAccount& row : account_functions(profile)) {
      if (row.timed == 0 || origins_[row.function] >= whole_->latencies.size()) continue;
      for (const Histogram::Bin& bin : whole_->latencies[origins_[row.function]].bins())
        if (bin.bucket >= formats::bucket_of(row.min) && bin.bucket <= formats::bucket_of(row.max))
          profile.latency(row.function).add(formats::bucket_midpoint(bin.bucket), bin.calls);
    }
    return std::move(result_);
  }

 private:
  const Profile* whole_;
  TestCase result_;
  std::vector<FunctionId> origins_;
  std::map<uint32_t, uint32_t> processes_;
  uint64_t longest_elsewhere_ = 0;
  const Thread* last_source_ = nullptr;
};

class Splitter {
 public:
  explicit Splitter(Profile& whole) : whole_(whole), case_of_function_(whole.functions.size(), kNoCase) {
    for (const Thread& thread : whole.threads)
      for (NodeId id = 1; id < thread.tree.size(); ++id) {
        const FunctionId function = thread.tree[id].function;
        if (whole.functions[function].kind != Function::Kind::kTestCase ||
            case_of_function_[function] != kNoCase)
          continue;
        case_of_function_[function] = static_cast<CaseId>(cases_.size());
        cases_.emplace_back(whole, function);
      }
  }

  std::vector<TestCase> split() && {
    if (cases_.size() < 2) return {};
    index_case_spans();
    find_open_cases();
    std::vector<Thread> remaining;
    for (Thread& thread : whole_.threads) {
      if (const CaseId host = case_around(thread); host != kNoCase) {
        give_whole(thread, cases_[host]);
        continue;
      }
      split_tree(thread);
      split_pathless(thread);
      split_unplaced(thread);
      split_timeline(thread);
      split_marks(thread);
      give_open_stack(thread);
      remaining.push_back(std::move(thread));
    }
    whole_.threads = std::move(remaining);
    split_holdups();
    split_incidents();
    std::vector<TestCase> cases;
    for (CaseBuilder& builder : cases_) cases.push_back(std::move(builder).finish());
    std::erase_if(cases, [](const TestCase& nested) { return nested.profile.threads.empty(); });
    return cases;
  }

 private:
  void index_case_spans() {
    for (const Thread& thread : whole_.threads) {
      uint64_t taken_until = 0;
      for (const Span& span : thread.timeline)
        if (case_of_function_[span.function] != kNoCase && span.start >= taken_until) {
          spans_by_pid_[whole_.processes[thread.process].pid][span.start] = span;
          taken_until = end_of(span);
        }
    }
    // Another thread's span of a case lies within that of the thread that began it.
    for (auto& [pid, spans] : spans_by_pid_)
      for (auto outer = spans.begin(); outer != spans.end(); ++outer)
        for (auto inner = std::next(outer); inner != spans.end() && inner->first < end_of(outer->second) &&
                                            inner->second.function == outer->second.function;)
          inner = spans.erase(inner);
  }

  CaseId case_during(uint32_t pid, uint64_t start, uint64_t end) const {
    const auto spans = spans_by_pid_.find(pid);
    if (spans == spans_by_pid_.end()) return kNoCase;
    const auto later = spans->second.upper_bound(start);
    if (later == spans->second.begin()) return kNoCase;
    const Span& span = std::prev(later)->second;
    return end <= end_of(span) ? case_of_function_[span.function] : kNoCase;
  }

  // The case that ran for as long as a thread did, if the timeline shows all of that thread's time.
  CaseId case_around(const Thread& thread) const {
    uint64_t shown = 0, end = 0;
    for (const Span& span : thread.timeline) {
      if (case_of_function_[span.function] != kNoCase) return kNoCase;
      if (span.depth != 0) continue;
      shown += span.duration;
      end = end_of(span);
    }
    if (shown == 0 || shown < thread.tree.total() / 10 * 9) return kNoCase;
    const Process& process = whole_.processes[thread.process];
    const CaseId own = case_during(process.pid, thread.timeline.front().start, end);
    return own != kNoCase ? own : case_during(process.parent_pid, thread.timeline.front().start, end);
  }

  void give_whole(Thread& thread, CaseBuilder& to) {
    Thread& part = to.part_of(thread);
    for (NodeId id = 1; id < thread.tree.size(); ++id)
      part.tree[part.tree.child(thread.tree[id].parent, to.function(thread.tree[id].function))].stats =
          thread.tree[id].stats;
    for (const PathlessCalls& calls : thread.pathless) to.add(calls, part);
    for (const Span& span : thread.timeline) part.timeline.push_back(to.span(span));
    to.take_open_stack(thread);
    part.marks = thread.marks;
    part.unplaced = std::move(thread.unplaced);
  }

  // Moves `time` from the path that ends at `caller` to a copy of that path in a case, and returns its end.
  static NodeId move_callers_time(CallTree& rest, NodeId caller, uint64_t time, CaseBuilder& to,
                                  CallTree& part) {
    std::vector<FunctionId> path = rest.expand_path(caller);
    for (FunctionId& function : path) function = to.function(function);
    const NodeId copy = part.intern_path(path);
    for (NodeId from = caller, into = copy; from != CallTree::kRoot;
         from = rest[from].parent, into = part[into].parent) {
      const uint64_t moved = std::min(time, rest[from].stats.total);
      rest[from].stats.total -= moved;
      part[into].stats.total += moved;
    }
    return copy;
  }

  void split_tree(Thread& thread) {
    const CallTree tree = std::exchange(thread.tree, {});
    std::vector<CaseId> owners(tree.size(), kNoCase);
    std::vector<NodeId> places(tree.size(), CallTree::kRoot);  // Each node's place in its owner's tree.
    for (NodeId id = 1; id < tree.size(); ++id) {
      const CallTree::Node& node = tree[id];
      const bool inside_case = owners[node.parent] != kNoCase;
      owners[id] = inside_case ? owners[node.parent] : case_of_function_[node.function];
      if (owners[id] == kNoCase) {
        places[id] = thread.tree.child(places[node.parent], node.function);
        thread.tree[places[id]].stats = node.stats;
        continue;
      }
      CaseBuilder& owner = cases_[owners[id]];
      CallTree& part = owner.part_of(thread).tree;
      NodeId parent = places[node.parent];
      if (!inside_case) {
        parent = move_callers_time(thread.tree, parent, node.stats.total, owner, part);
        owner.ran_for(node.stats);
      }
      places[id] = part.child(parent, owner.function(node.function));
      part[places[id]].stats = node.stats;
    }
  }

  void split_pathless(Thread& thread) {
    for (const PathlessCalls& calls : std::exchange(thread.pathless, {})) {
      const CaseId owner = calls.test_case ? case_of_function_[*calls.test_case] : kNoCase;
      if (owner == kNoCase)
        thread.pathless.push_back(calls);
      else
        cases_[owner].add(calls, cases_[owner].part_of(thread));
    }
  }

  void split_unplaced(Thread& thread) {
    for (UnplacedCalls& calls : std::exchange(thread.unplaced, {})) {
      const std::optional<FunctionId> span = calls.test_case != UnplacedCalls::kNone
                                                 ? whole_.functions.find(*(*calls.functions)[calls.test_case])
                                                 : std::nullopt;
      const CaseId owner = span ? case_of_function_[*span] : kNoCase;
      (owner == kNoCase ? thread : cases_[owner].part_of(thread)).unplaced.push_back(std::move(calls));
    }
  }

  void split_holdups() {
    for (const Holdup& holdup : std::exchange(whole_.holdups, {})) {
      const uint64_t middle = holdup.start + holdup.duration / 2;
      if (const CaseId owner = case_during(holdup.pid, middle, middle); owner != kNoCase)
        cases_[owner].add(holdup);
      else
        whole_.holdups.push_back(holdup);
    }
  }

  // A case's timeline starts at its span, which the binary's keeps too, as an overview.
  void split_timeline(Thread& thread) {
    std::optional<Span> open_case;
    for (Span span : std::exchange(thread.timeline, {})) {
      if (!open_case || span.depth <= open_case->depth) {
        thread.timeline.push_back(span);
        open_case = case_of_function_[span.function] != kNoCase ? std::optional(span) : std::nullopt;
        if (!open_case) continue;
      }
      CaseBuilder& owner = cases_[case_of_function_[open_case->function]];
      span.depth -= open_case->depth;
      owner.part_of(thread).timeline.push_back(owner.span(span));
    }
  }

  void split_marks(Thread& thread) {
    for (Mark& mark : std::exchange(thread.marks, {})) {
      const CaseId owner = case_during(whole_.processes[thread.process].pid, mark.time, mark.time);
      (owner == kNoCase ? thread : cases_[owner].part_of(thread)).marks.push_back(std::move(mark));
    }
  }

  void find_open_cases() {
    for (const Thread& thread : whole_.threads)
      for (const Span& span : thread.open_stack)
        if (case_of_function_[span.function] != kNoCase)
          open_cases_.emplace(thread.process, case_of_function_[span.function]);
  }

  // The case that was under way gets those of older threads too: one of them may hold the lock that it wants.
  void give_open_stack(Thread& thread) {
    if (const auto open_case = open_cases_.find(thread.process);
        open_case != open_cases_.end() && !thread.open_stack.empty())
      cases_[open_case->second].take_open_stack(thread);
  }

  void split_incidents() {
    for (Incident& incident : std::exchange(whole_.incidents, {})) {
      const auto named =
          whole_.functions.find(*named_function(incident.test_case, Function::Kind::kTestCase));
      const CaseId owner =
          named ? case_of_function_[*named]
                : case_during(whole_.processes[incident.process].parent_pid, incident.time, incident.time);
      if (owner != kNoCase)
        cases_[owner].add(std::move(incident));
      else
        whole_.incidents.push_back(std::move(incident));
    }
  }

  Profile& whole_;
  std::vector<CaseId> case_of_function_;
  std::vector<CaseBuilder> cases_;
  std::map<uint32_t, CaseId> open_cases_;                      // By process.
  std::map<uint32_t, std::map<uint64_t, Span>> spans_by_pid_;  // Case spans, by start.
};

}  // namespace

std::vector<TestCase> split_test_cases(Profile& profile) { return Splitter(profile).split(); }

}  // namespace xraykit
