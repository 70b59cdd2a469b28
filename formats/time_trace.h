// LLVM's time trace: Chrome trace JSON, {"traceEvents":[...],"beginningOfTime":N}, in whole microseconds.
//
// Spans come children first, and only those as long as the granularity. Where rounding gives a span the start
// and the length of its parent, ours have the parent first, as Perfetto nests those by their order. Then, for
// each name, comes a row "Total NAME" on a thread of its own, which sums and counts all outermost spans of
// that name, however short. Last come the names of processes and threads. `beginningOfTime` is the Unix time
// at which `ts` is 0.
#pragma once

#include <cstdint>
#include <string_view>

namespace xraykit::formats {

inline constexpr uint64_t kNanosecondsPerMicrosecond = 1'000;
inline constexpr uint64_t kDefaultGranularityNs = 500'000;
inline constexpr std::string_view kTotalPrefix = "Total ";

// Our files have this key among the arguments of `process_name`, so none is taken for a compiler's.
inline constexpr std::string_view kProducerKey = "producer";
// And this one, unless release 0.1.0 wrote them, with children first throughout.
inline constexpr std::string_view kTiesKey = "ties";

}  // namespace xraykit::formats
