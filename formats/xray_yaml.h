// The words of llvm-xray's YAML traces and instrumentation maps.
#pragma once

#include <array>
#include <string_view>

namespace xraykit::formats::xray {

// The four of CallKind, then the two kinds of event.
inline constexpr std::array<std::string_view, 6> kYamlRecordKinds = {
    "function-enter",     "function-exit", "function-tail-exit",
    "function-enter-arg", "custom-event",  "typed-event"};

// By SledKind. llvm-xray has no word for the last.
inline constexpr std::array<std::string_view, 6> kYamlSledKinds = {
    "function-enter", "function-exit", "tail-exit", "log-args-enter", "custom-event", "typed-event"};

}  // namespace xraykit::formats::xray
