// An incident: a moment of a recording that may explain a failure, with the real stack at that moment.
//
// It is a list of fields, each a keyword, a space, a value and a NUL. Numbers are decimal. The first field
// gives the kind. Readers skip the keywords and the kinds that they do not know.
#pragma once

#include <string_view>

namespace xraykit::formats::incident {

// The kinds. Each has the signal's number as its value, unless it says otherwise.
inline constexpr std::string_view kFatalSignal = "fatal";
inline constexpr std::string_view kCaughtSignal = "caught";  // It went on to a handler of the program's.
inline constexpr std::string_view kSentSignal = "sent";
inline constexpr std::string_view kExit = "exit";        // The exit code.
inline constexpr std::string_view kFailure = "failure";  // A framework's failed assertion: its line, or zero.

inline constexpr std::string_view kCase = "case";  // The site of the test case that was running.

// Of a signal.
inline constexpr std::string_view kCode = "code";        // A fault's si_code.
inline constexpr std::string_view kAddress = "address";  // What the fault was about.
inline constexpr std::string_view kOverflow = "overflow";
inline constexpr std::string_view kPeer = "peer";  // The pid that it came from, or was sent to.
inline constexpr std::string_view kText = "text";  // What libc printed before it aborted.

// Of a failed assertion.
inline constexpr std::string_view kFile = "file";
inline constexpr std::string_view kMessage = "message";  // Only on request.

// The stack, innermost frame first. A frame is a link-time address within the instruction that was running.
// It lies in the last module named: a build id in hex, a space and a path, or nothing for no module.
inline constexpr std::string_view kModule = "module";
inline constexpr std::string_view kFrame = "frame";
inline constexpr std::string_view kWhole = "whole";  // The frames so far reach the start of the thread.
// The mangled type of the exception that was being handled. The frames after it are where that was thrown.
inline constexpr std::string_view kException = "exception";

}  // namespace xraykit::formats::incident
