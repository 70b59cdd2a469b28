/* Tells the runtime of the cases of Catch2, releases 2 and 3. later.h explains its shape. */
#if !defined(XRAYKIT_DETAIL_CATCH2_LISTENER_H) && defined(__cplusplus) && __cplusplus >= 201103L
#define XRAYKIT_DETAIL_CATCH2_LISTENER_H
#pragma GCC system_header

#include "later.h"

namespace Catch {
class EventListenerBase;       // Release 3.
struct TestEventListenerBase;  // Release 2, in the file that has Catch's own code.
struct AssertionStats;
struct AutoReg;
class IMutableRegistryHub;
struct TestCaseInfo;
struct TestCaseStats;
template <typename T>
class ListenerRegistrar;
IMutableRegistryHub& getMutableRegistryHub();
}  // namespace Catch

namespace xraykit_detail {
namespace {

template <typename Base>
class Catch2Listener : public Base {
 public:
  using Base::Base;

 private:
  template <typename T>
  using Seen = const typename Later<T, Base>::Type&;
  static Base& some_base();

  XRAYKIT_NEVER_TRACE void testCaseStarting(Seen<::Catch::TestCaseInfo> test) override {
    Base::testCaseStarting(test);
    xraykit_case_begin(test.name.c_str());
  }

  XRAYKIT_NEVER_TRACE auto assertionEnded(Seen<::Catch::AssertionStats> stats)
      -> decltype(some_base().assertionEnded(stats)) override {
    const auto& result = stats.assertionResult;
    if (!result.isOk()) {
      crashed_ = result.getResultType() == decltype(result.getResultType())::FatalErrorCondition;
      auto message = result.getExpandedExpression();
      if (result.hasMessage())
        message.append(message.empty() ? "" : ": ") += decltype(message)(result.getMessage());
      if (!crashed_)
        xraykit_case_fail(result.getSourceInfo().file, static_cast<int>(result.getSourceInfo().line),
                          message.c_str());
    }
    return Base::assertionEnded(stats);
  }

  // Catch also calls this from its handler for a fatal signal, and the stack then belongs to the case.
  XRAYKIT_NEVER_TRACE void testCaseEnded(Seen<::Catch::TestCaseStats> stats) override {
    const auto& cases = stats.totals.testCases;
    if (!crashed_)
      xraykit_case_end_as(cases.failed != 0                       ? XRAYKIT_FAILED
                          : cases.passed + cases.failedButOk != 0 ? XRAYKIT_PASSED
                                                                  : XRAYKIT_SKIPPED);
    Base::testCaseEnded(stats);
  }

  bool crashed_ = false;
};

template <typename Base, typename File, typename... Name>
XRAYKIT_NEVER_TRACE auto add_catch2_listener(bool is_automatic, Preferred, Name... name)
    -> decltype(void(sizeof(typename Later<Base, File>::Type) +
                     sizeof(typename Later<::Catch::AutoReg, File>::Type))) {
  if (is_first_listener(&::Catch::getMutableRegistryHub(), is_automatic))
    ::Catch::ListenerRegistrar<Catch2Listener<Base>>{name...};
}
template <typename Base, typename File, typename... Name>
XRAYKIT_NEVER_TRACE void add_catch2_listener(bool, Otherwise, Name...) {}

template <typename File>
XRAYKIT_NEVER_TRACE void listen_to_catch2(bool is_automatic) {
  add_catch2_listener<::Catch::EventListenerBase, File>(is_automatic, Preferred(), "xraykit");
  add_catch2_listener<::Catch::TestEventListenerBase, File>(is_automatic, Preferred());
}

#ifndef CATCH_CONFIG_DISABLE
__attribute__((constructor)) XRAYKIT_NEVER_TRACE void start_catch2_listener() {
  listen_to_catch2<ThisFile>(true);
}
#endif

}  // namespace
}  // namespace xraykit_detail

#endif
