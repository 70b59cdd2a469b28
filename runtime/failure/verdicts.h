// What a test framework's listener says of its cases.
#pragma once

#include <cstdint>

namespace xraykit::runtime {

// Whether the caller should add a listener to the framework whose state lies at `framework`. Only the first
// is told to, unless that is null. One that the build added by itself is wanted only by the recorder.
bool claim_listener(const void* framework, bool is_automatic);

void note_failed_assertion(const char* file, int line, const char* message, uintptr_t slot);

// For the running case.
void note_verdict(const char* verdict, uintptr_t slot);

}  // namespace xraykit::runtime
