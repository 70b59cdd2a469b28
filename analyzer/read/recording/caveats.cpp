#include "read/recording/caveats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace xraykit::recording {
namespace {

struct Totals {
  uint64_t calls = 0, untimed = 0, guessed = 0, unfinished = 0, pathless = 0, spans = 0;

  void add(const CallStats& stats) {
    calls += stats.count;
    untimed += stats.count - stats.timed;
    guessed += stats.guessed;
    unfinished += stats.unfinished;
  }
};

Totals totals_of(const Profile& profile) {
  Totals totals;
  for (const Thread& thread : profile.threads) {
    for (NodeId id = 1; id < thread.tree.size(); ++id) totals.add(thread.tree[id].stats);
    for (const PathlessCalls& calls : thread.pathless) {
      totals.add(calls.stats);
      totals.pathless += calls.stats.count;
    }
    for (const UnplacedCalls& group : thread.unplaced)
      for (const UnplacedCalls::Entry& entry : group.entries)
        totals.add({.count = entry.calls, .guessed = entry.calls});
    totals.spans += thread.timeline.size();
  }
  return totals;
}

std::string why_room_ran_out(const Header& header) {
  if (header.growth_error == 0) return "it reached its size limit; raise max_size in XRAYKIT_OPTIONS";
  if (header.growth_error == ENOSPC) return "the disk was full; free some space";
  if (header.growth_error == EFBIG) return "it reached the file size limit (RLIMIT_FSIZE); raise `ulimit -f`";
  if (header.growth_error == ENOMEM || header.growth_error == EAGAIN)
    return "the program had used up its address space or its locked memory; raise its limit";
  if (header.growth_error == EPERM) return "the program's sandbox did not let it grow";
  return fmt::format("the file could not grow ({}); keep its folder in place and writable",
                     std::generic_category().message(static_cast<int>(header.growth_error)));
}

Note why_empty(const Contents& contents) {
  const bool filtered = std::ranges::any_of(
      contents.texts, [](const TextContents& text) { return text.kind == Block::Kind::kFilter; });
  if (filtered && (contents.header.flags & Header::kFilterFailed) == 0)
    return {"filter_matched_nothing",
            "the name filter matched no function that was called; loosen include= and exclude= in "
            "XRAYKIT_OPTIONS"};
  if ((contents.header.flags & Header::kHasSleds) != 0)
    return {"nothing_called",
            "the program called no instrumented function; check that the code it runs is not left out of the "
            "build's instrumentation"};
  return {"no_instrumentation",
          "the program has the runtime but ran no instrumented code; compile it, not only link it, with "
          "SANITIZER=xray or `xraykit cc`"};
}

void add_flag_notes(const Header& header, Notes& notes) {
  const auto note_if = [&](uint32_t flag, const Note& note) {
    if ((header.flags & flag) != 0) notes.add(note);
  };
  note_if(Header::kPatchFailed,
          {"patch_failed",
           "some of the program's code could not be patched, so its calls are missing: the system "
           "refused to make it writable, or it lies in a second segment; build with GCC",
           0, true});
  note_if(Header::kFilterFailed,
          {"filter_failed",
           "the name filter was not applied, as the analyzer could not be run; set XRAYKIT_ANALYZER"});
  note_if(Header::kPaused, {"paused", "the program paused recording; calls made meanwhile are left out"});
  note_if(Header::kCasesMixed,
          {"cases_mixed",
           "some calls are booked to the wrong test case, for lack of room in the recording; "
           "raise max_size in XRAYKIT_OPTIONS",
           0, true});
  note_if(Header::kStackCut,
          {"stack_cut",
           "the recording had no room for some threads' deepest calls, which are counted but "
           "missing from stacks and have their callers' time; raise max_size in XRAYKIT_OPTIONS"});
  note_if(Header::kChildUntraced,
          {"child_untraced",
           "an instrumented child was started without XRAYKIT_DIR, or with a relative one from another "
           "folder, so its calls are missing; pass the XRAYKIT_ variables on, with whole paths",
           0, true});
  note_if(Header::kChildLost, {"child_lost",
                               "a child could not make its recording, so its calls are missing; "
                               "let it write to XRAYKIT_DIR and open one more file",
                               0, true});
  note_if(
      Header::kModuleLost,
      {"module_lost",
       "the program loaded more than 4,096 different instrumented libraries, or ran out of memory, so the "
       "calls of some are missing",
       0, true});
  note_if(Header::kTakenOver,
          {"taken_over", "the program drove the XRay interface itself, which ended this recording", 0, true});
}

}  // namespace

void add_caveats(const Contents& contents, Profile& profile) {
  const Header& header = contents.header;
  Notes& notes = profile.notes;
  const auto count = [&](uint64_t number, Note note) {
    note.count = number;
    if (number != 0) notes.add(note);
  };
  const Totals totals = totals_of(profile);
  uint64_t dropped_bins = 0, merged_threads = 0;
  for (const auto& [offset, lane] : contents.lanes) {
    dropped_bins += lane.lane.dropped_bins;
    if (lane.lane.outer == 0 && lane.lane.threads > 1) merged_threads += lane.lane.threads - 1;
  }

  if (contents.cut_off)
    notes.add({"cut_off", "a recording file is cut off; its whole records were read", 0, true});
  count(header.lost_calls,
        {"cut_short", "calls are missing: the recording was cut short, as " + why_room_ran_out(header), 0,
         true});
  if (header.lost_calls == 0 && header.growth_error != 0)
    notes.add({"cut_short", "the recording was cut short, and has counts but little else from then on, as " +
                                why_room_ran_out(header)});
  add_flag_notes(header, notes);
  if (contents.has_unknown_counters)
    notes.add(
        {"cut_off", "a recording has counts of functions that it does not name; they are left out", 0, true});
  if (profile.threads.empty() || totals.calls + totals.spans == 0)
    if (!notes.counts_are_lower_bounds()) notes.add(why_empty(contents));
  count(totals.pathless, {"folded_calls",
                          "calls have no path, as their tree had too many; counts per function are exact. "
                          "To keep the paths, raise max_size in XRAYKIT_OPTIONS"});
  count(totals.untimed,
        {"sampled_calls",
         "calls of hot, short functions were counted but not timed; their time is estimated from "
         "samples (XRAYKIT_OPTIONS=timing=all times them)"});
  count(totals.guessed, {"estimated_paths",
                         "calls are on their call paths by estimate; each function's count is exact "
                         "(XRAYKIT_OPTIONS=timing=all makes each path's so)"});
  if (profile.processes.front().ending == Process::Ending::kAbrupt)
    count(totals.unfinished,
          {"unfinished_calls",
           "calls never returned; their time runs to the last sign of life of their process"});
  count(totals.calls - std::min(totals.calls, totals.spans),
        {"timeline_dropped",
         "short calls are left off the timeline, which keeps the longest; the counts and totals have them"});
  count(merged_threads, {"merged_threads", "short-lived threads share a call tree with a later one"});
  count(dropped_bins, {"dropped_latencies",
                       "timed calls are left out of the percentiles, for lack of room in the recording"});
  count(header.dropped_waits,
        {"dropped_waits",
         "waits are left out of those that held the test up, for lack of room in the recording"});
  count(header.dropped_marks, {"dropped_marks", "marks were dropped, for lack of room in the recording"});
}

}  // namespace xraykit::recording
