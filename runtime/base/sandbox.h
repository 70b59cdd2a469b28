// Keeps the runtime within the seccomp filters that the program installs, which may kill it for any other
// system call.
//
// The runtime keeps a copy of each filter, and runs it before each call of its own. A call that would not be
// allowed is not made, and fails with EPERM. A filter holds for one thread, but is obeyed by all.
#pragma once

#include <linux/filter.h>

#include <cstddef>
#include <cstdint>

namespace xraykit::runtime {

extern bool g_is_sandboxed;

void obey_filter(const sock_filter* program, size_t length);
bool sandbox_allows(long number, const long (&arguments)[6]);

}  // namespace xraykit::runtime
