// Include this in any source file of a GoogleTest binary to have its test cases reported one by one, also in
// XRay's modes. The switch and `xraykit cc` do the same by themselves, for a report.
#ifndef XRAYKIT_GTEST_H
#define XRAYKIT_GTEST_H

#include <gtest/gtest.h>

#include "xraykit.h"

#if defined(__GNUC__) && defined(__ELF__)
#include "detail/gtest_listener.h"

__attribute__((constructor)) XRAYKIT_NEVER_TRACE static void xraykit_listen_to_gtest() {
  ::xraykit_detail::listen_to_gtest<::xraykit_detail::ThisFile>(false);
}
#endif

#endif
