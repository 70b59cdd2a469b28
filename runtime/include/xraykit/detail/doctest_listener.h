/* Tells the runtime of doctest's cases. later.h explains its shape. */
#if !defined(XRAYKIT_DETAIL_DOCTEST_LISTENER_H) && defined(__cplusplus) && __cplusplus >= 201103L
#define XRAYKIT_DETAIL_DOCTEST_LISTENER_H
#pragma GCC system_header

#include "later.h"

namespace doctest {
struct AssertData;
struct ContextOptions;
struct CurrentTestCaseStats;
struct IReporter;
struct MessageData;
struct QueryData;
struct SubcaseSignature;
struct TestCaseData;
struct TestCaseException;
struct TestRunStats;
template <typename Reporter>
int registerReporter(const char* name, int priority, bool isReporter);
namespace detail {
struct TestCase;  // Not defined under DOCTEST_CONFIG_DISABLE.
}
}  // namespace doctest

namespace xraykit_detail {
namespace {

// Releases differ in their events, so none is marked as an override.
template <typename File>
class DoctestListener : public Later<::doctest::IReporter, File>::Type {
 public:
  XRAYKIT_NEVER_TRACE explicit DoctestListener(const ::doctest::ContextOptions&) {}

 private:
  template <typename T>
  using Seen = const typename Later<T, File>::Type&;
  enum { kWarning = 1 };  // assertType::is_warn.

  template <typename T>
  XRAYKIT_NEVER_TRACE static auto has_passed(const T& stats, Preferred) -> decltype(stats.testCaseSuccess) {
    return stats.testCaseSuccess;
  }
  template <typename T>
  XRAYKIT_NEVER_TRACE static bool has_passed(const T& stats, Otherwise) {
    return stats.failure_flags == 0;
  }

  XRAYKIT_NEVER_TRACE void test_case_start(Seen<::doctest::TestCaseData> test) {
    char longer[1024];
    const bool is_taken = is_name_of_another(test.m_name, test.m_line);
    if (is_taken) __builtin_snprintf(longer, sizeof longer, "%.1000s (line %u)", test.m_name, test.m_line);
    xraykit_case_begin(is_taken ? longer : test.m_name);
  }

  // doctest lets cases share a name.
  XRAYKIT_NEVER_TRACE bool is_name_of_another(const char* name, unsigned line) {
    unsigned long long hash = 0xcbf29ce484222325;  // FNV-1a.
    while (*name != '\0') hash = (hash ^ static_cast<unsigned char>(*name++)) * 0x100000001b3;
    for (unsigned step = 0; step < 64; ++step) {
      Name& known = names_[(hash + step) % (sizeof names_ / sizeof *names_)];
      if (known.hash == 0) known.hash = hash, known.line = line;
      if (known.hash == hash) return known.line != line;
    }
    return false;
  }

  // doctest also calls this from its handler for a fatal signal, and the stack then belongs to the case.
  XRAYKIT_NEVER_TRACE void test_case_end(Seen<::doctest::CurrentTestCaseStats> stats) {
    if (!crashed_) xraykit_case_end_as(has_passed(stats, Preferred()) ? XRAYKIT_PASSED : XRAYKIT_FAILED);
  }

  XRAYKIT_NEVER_TRACE void test_case_exception(Seen<::doctest::TestCaseException> exception) {
    crashed_ = exception.is_crash;
    if (!crashed_) xraykit_case_fail(nullptr, 0, exception.error_string.c_str());
  }

  XRAYKIT_NEVER_TRACE void log_assert(Seen<::doctest::AssertData> check) {
    if (check.m_failed && (check.m_at & kWarning) == 0)
      xraykit_case_fail(check.m_file, check.m_line,
                        (check.m_threw ? check.m_exception : check.m_decomp).c_str());
  }

  XRAYKIT_NEVER_TRACE void log_message(Seen<::doctest::MessageData> message) {
    if ((message.m_severity & kWarning) == 0)
      xraykit_case_fail(message.m_file, message.m_line, message.m_string.c_str());
  }

  XRAYKIT_NEVER_TRACE void report_query(const ::doctest::QueryData&) {}
  XRAYKIT_NEVER_TRACE void test_run_start() {}
  XRAYKIT_NEVER_TRACE void test_run_end(const ::doctest::TestRunStats&) {}
  XRAYKIT_NEVER_TRACE void test_case_reenter(const ::doctest::TestCaseData&) {}
  XRAYKIT_NEVER_TRACE void subcase_start(const ::doctest::SubcaseSignature&) {}
  XRAYKIT_NEVER_TRACE void subcase_end() {}
  XRAYKIT_NEVER_TRACE void test_case_skipped(const ::doctest::TestCaseData&) {}

  struct Name {
    unsigned long long hash;
    unsigned line;
  } names_[4096] = {};
  bool crashed_ = false;
};

template <typename File, int = sizeof(typename Later<::doctest::detail::TestCase, File>::Type)>
XRAYKIT_NEVER_TRACE void add_doctest_listener(bool is_automatic, Preferred) {
  // doctest keeps one listener of a name, however many files ask.
  if (is_first_listener(nullptr, is_automatic))
    ::doctest::registerReporter<DoctestListener<File>>("xraykit", 0, false);
}
template <typename File>
XRAYKIT_NEVER_TRACE void add_doctest_listener(bool, Otherwise) {}

template <typename File>
XRAYKIT_NEVER_TRACE void listen_to_doctest(bool is_automatic) {
  add_doctest_listener<File>(is_automatic, Preferred());
}

__attribute__((constructor)) XRAYKIT_NEVER_TRACE void start_doctest_listener() {
  listen_to_doctest<ThisFile>(true);
}

}  // namespace
}  // namespace xraykit_detail

#endif
