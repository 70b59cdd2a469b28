/* Tells the runtime of GoogleTest's cases. later.h explains its shape. */
#if !defined(XRAYKIT_DETAIL_GTEST_LISTENER_H) && defined(__cplusplus) && __cplusplus >= 201103L
#define XRAYKIT_DETAIL_GTEST_LISTENER_H
#pragma GCC system_header

#include "later.h"

namespace testing {
class EmptyTestEventListener;
class TestInfo;
class TestPartResult;
class UnitTest;
}  // namespace testing

namespace xraykit_detail {
namespace {

template <typename File>
class GoogleTestListener : public Later<::testing::EmptyTestEventListener, File>::Type {
  typedef typename Later<::testing::TestInfo, File>::Type Test;
  typedef typename Later<::testing::TestPartResult, File>::Type Part;

  template <typename T>
  XRAYKIT_NEVER_TRACE static auto suite_of(const T& test, Preferred) -> decltype(test.test_suite_name()) {
    return test.test_suite_name();
  }
  template <typename T>
  XRAYKIT_NEVER_TRACE static const char* suite_of(const T& test, Otherwise) {
    return test.test_case_name();  // Before release 1.10.
  }

  XRAYKIT_NEVER_TRACE void OnTestStart(const Test& test) override {
    char name[1025];
    unsigned size = 0;
    const char* const parts[] = {suite_of(test, Preferred()), ".", test.name()};
    for (const char* part : parts)
      while (*part != '\0' && size + 1 < sizeof name) name[size++] = *part++;
    name[size] = '\0';
    xraykit_case_begin(name);
  }

  XRAYKIT_NEVER_TRACE void OnTestPartResult(const Part& part) override {
    if (part.failed()) xraykit_case_fail(part.file_name(), part.line_number(), part.message());
  }

  XRAYKIT_NEVER_TRACE void OnTestEnd(const Test& test) override {
    xraykit_case_end_as(test.result()->Failed()   ? XRAYKIT_FAILED
                        : test.result()->Passed() ? XRAYKIT_PASSED
                                                  : XRAYKIT_SKIPPED);
  }
};

template <typename File, int = sizeof(typename Later<::testing::EmptyTestEventListener, File>::Type)>
XRAYKIT_NEVER_TRACE void add_gtest_listener(bool is_automatic, Preferred) {
  auto* const framework = Later<::testing::UnitTest, File>::Type::GetInstance();
  if (is_first_listener(framework, is_automatic)) framework->listeners().Append(new GoogleTestListener<File>);
}
template <typename File>
XRAYKIT_NEVER_TRACE void add_gtest_listener(bool, Otherwise) {}

template <typename File>
XRAYKIT_NEVER_TRACE void listen_to_gtest(bool is_automatic) {
  add_gtest_listener<File>(is_automatic, Preferred());
}

__attribute__((constructor)) XRAYKIT_NEVER_TRACE void start_gtest_listener() {
  listen_to_gtest<ThisFile>(true);
}

}  // namespace
}  // namespace xraykit_detail

#endif
