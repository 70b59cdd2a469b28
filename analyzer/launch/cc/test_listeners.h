// Gives a file of GoogleTest, doctest or Catch2 tests the listener that reports its cases one by one.
//
// The file's text only suggests a framework. The listener settles that at compile time, and does nothing in a
// file that has none (runtime/include/xraykit/detail/later.h).
#pragma once

#include "launch/cc/invocation.h"

namespace xraykit {

// The flags to add, or none. The command may not compile with them, so it must then be tried without.
Words listener_flags(const Invocation& invocation);

}  // namespace xraykit
