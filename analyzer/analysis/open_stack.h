#pragma once

#include "model/profile.h"

namespace xraykit {

// A thread's open calls as frames, each at the line of its next call or else at its first.
Stack stack_of(std::span<const Span> open_calls, const FunctionTable& functions);

}  // namespace xraykit
