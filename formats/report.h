// The report folder's names and versions. docs/report.md describes each file's members.
//
// People store reports, so every later release reads them. Readers skip the members, the trailing array
// items and the names of kinds that they do not know: adding one of those needs no new version.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace xraykit::formats::report {

inline constexpr uint64_t kVersion = 1;
// That of a test's profile. From 2 on, it may name a function by its place in kFunctions.
inline constexpr uint64_t kProfileVersion = 2;

// Allows a folder to be replaced. Readers do not need it, as artefact stores drop hidden files.
inline constexpr std::string_view kMarker = ".xraykit-report";
inline constexpr std::string_view kPreviousSuffix = ".previous";

inline constexpr std::string_view kPage = "index.html";
inline constexpr std::string_view kSummaryText = "summary.txt";
inline constexpr std::string_view kSummaryJson = "summary.json";
inline constexpr std::string_view kFunctions = "functions.json.gz";
inline constexpr std::string_view kSourceMap = "source-map.json.gz";
inline constexpr std::string_view kFolderProbe = "folder.js";  // Tells the page that its folder is there.
inline constexpr std::string_view kBuildTrace = "build-trace.json.gz";
inline constexpr std::string_view kDiffMarkdown = "diff.md";
inline constexpr std::string_view kDiffFlameGraph = "diff.svg";
inline constexpr std::string_view kTests = "tests";

// In each test's folder.
inline constexpr std::string_view kAccountText = "account.txt";
inline constexpr std::string_view kAccountJson = "account.json";
inline constexpr std::string_view kStacks = "stacks.txt";
inline constexpr std::string_view kTrace = "trace.json.gz";
inline constexpr std::string_view kTimeTrace = "time-trace.json";
inline constexpr std::string_view kPageScript = "page.js";  // Only where index.html had no room.
inline constexpr std::string_view kProfile = "profile.json.gz";

inline constexpr std::string_view kFilesOfRun[] = {kMarker,     kPage,         kSummaryText,    kSummaryJson,
                                                   kBuildTrace, kDiffMarkdown, kDiffFlameGraph, kFunctions,
                                                   kSourceMap,  kFolderProbe};
inline constexpr std::string_view kFilesOfTest[] = {kAccountText, kAccountJson, kStacks, kTrace,
                                                    kTimeTrace,   kPageScript,  kProfile};

// A hard link to a test's kTrace, so that a browser saves it under the test's name.
inline std::string named_trace(const std::string& test_folder) {
  return test_folder + "." + std::string(kTrace);
}

// The "format" member of a profile. Its bulk is arrays of numbers, with times in nanoseconds:
//   "functions"               Objects, or else each one's place in kFunctions less that of the last such one
//   "latencies"               [function, bucket, calls, buckets further, calls, ...]. See histogram.h.
//   a function's "latency"    [duration, calls], in version 1
//   a thread's "nodes"        [parent, function, STATS, MORE, first call, last call], numbered from 1
//                             Parent 0 is the root. The two moments are those of CallStats; 0.1.0 had none.
//   "folded"                  [caller, callee, STATS, self, outermost total, MORE]
//   "untimed"                 [caller, callee less the last row's, count, calls placed by estimate]
//   "timeline"                [start, duration, function, depth]
//   "open_stack"              The same, then the line of the next call or 0. 0.1.0 wrote no line.
// where STATS is count, timed, unfinished, total, overhead, min, max, and min > max if no call was timed.
// MORE is time off the processor, time waiting, and calls placed by estimate; 0.1.0 did not write it. A
// profile whose CPU time was measured has a "holdups" member.
inline constexpr std::string_view kProfileFormat = "xraykit-profile";

}  // namespace xraykit::formats::report
