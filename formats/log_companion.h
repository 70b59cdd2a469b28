// .modules.LOG: the text file that our runtime keeps beside an XRay log, with what the log cannot hold.
//
// After the first line, each line is a keyword, then fields split by one space. The last field takes the
// rest of the line, with `\` and newline written as `\\` and `\n`. Lines are appended as things happen, so
// a later line overrides an earlier one, and a last line with no newline was cut off and is ignored.
// Readers skip keywords that they do not know.
#pragma once

#include <string_view>

namespace xraykit::formats::companion {

// The file is hidden, so that patterns such as xray-log.prog.* and logs/* match the logs alone, as it does
// under LLVM's runtime.
inline constexpr std::string_view kPrefix = ".modules.";
inline constexpr std::string_view kSuffixOf010 = ".modules";  // Release 0.1.0 wrote LOG.modules.
inline constexpr std::string_view kFirstLine = "xraykit-modules 1";

// process PID PARENT_PID NAME
inline constexpr std::string_view kProcess = "process";
// clock TICKS_PER_SECOND TICKS MONOTONIC_NS: the rate, and one moment on both clocks.
inline constexpr std::string_view kClock = "clock";
// module OBJECT BUILD_ID_HEX|- PATH: function id N of its sled map is logged as OBJECT << 24 | N.
inline constexpr std::string_view kModule = "module";
// function ID OBJECT HEX_ADDRESS: an id that no sled map explains (GCC builds, or more objects than the
// log's ids can hold). The address is a link-time one, inside the function.
inline constexpr std::string_view kFunction = "function";
// span ID NAME: an id that stands for a named span.
inline constexpr std::string_view kSpan = "span";
// case ID NAME: an id that stands for a test case's span.
inline constexpr std::string_view kCase = "case";
// thread TID NAME
inline constexpr std::string_view kThread = "thread";
// incomplete REASON: calls are missing (a threshold, a wrapped ring, a limit), so counts are lower bounds.
inline constexpr std::string_view kIncomplete = "incomplete";
// ended exit|exec: absent when the process ended abruptly or still runs.
inline constexpr std::string_view kEnded = "ended";

}  // namespace xraykit::formats::companion
