// Include this in any source file of a GoogleTest binary to have its test cases reported one by one.
#ifndef XRAYKIT_GTEST_H
#define XRAYKIT_GTEST_H

#include <gtest/gtest.h>

#include <string>

#include "xraykit.h"

namespace xraykit {

class GoogleTestListener : public ::testing::EmptyTestEventListener {
 public:
  // Only the first call does anything, however many files include this.
  XRAYKIT_NEVER_TRACE static bool install() {
    static const bool installed =
        (::testing::UnitTest::GetInstance()->listeners().Append(new GoogleTestListener), true);
    return installed;
  }

  XRAYKIT_NEVER_TRACE void OnTestStart(const ::testing::TestInfo& test) override {
    xraykit_case_begin((std::string(test.test_suite_name()) + "." + test.name()).c_str());
  }

  XRAYKIT_NEVER_TRACE void OnTestEnd(const ::testing::TestInfo&) override { xraykit_case_end(); }
};

static const bool kGoogleTestListenerInstalled = GoogleTestListener::install();

}  // namespace xraykit

#endif
