/* Annotations for programs that xraykit traces, in C or C++.
 *
 * They need no flag and no library. In a build without the switch, or a run that records nothing, each does
 * nothing.
 */
#ifndef XRAYKIT_XRAYKIT_H
#define XRAYKIT_XRAYKIT_H

#if defined(__GNUC__) && defined(__ELF__)

/* Before a function: leaves it out of traces. What it calls hangs under its caller. */
#if defined(__clang__)
#define XRAYKIT_NEVER_TRACE __attribute__((xray_never_instrument, no_instrument_function))
#else
#define XRAYKIT_NEVER_TRACE __attribute__((no_instrument_function))
#endif

#define XRAYKIT_DETAIL_INLINE __attribute__((always_inline, unused)) XRAYKIT_NEVER_TRACE __inline__
#define XRAYKIT_DETAIL_CALL(function, arguments) \
  if (&xraykit_runtime_##function) xraykit_runtime_##function arguments

#ifdef __cplusplus
extern "C" {
#endif
#define XRAYKIT_DETAIL_WEAK __attribute__((weak, visibility("hidden")))
XRAYKIT_DETAIL_WEAK void xraykit_runtime_begin_span(const char* name);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_end_span(void);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_begin_case(const char* name);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_end_case(void);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_fail_case(const char* file, int line, const char* message);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_judge_case(int verdict);
XRAYKIT_DETAIL_WEAK int xraykit_runtime_claim_listener(const void* framework, int is_automatic);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_mark(const char* name);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_pause(void);
XRAYKIT_DETAIL_WEAK void xraykit_runtime_resume(void);
#ifdef __cplusplus
}
#endif

#else
#define XRAYKIT_NEVER_TRACE
#define XRAYKIT_DETAIL_INLINE __inline
#define XRAYKIT_DETAIL_CALL(function, arguments) (void)0
#endif

/* A span is counted and timed like a function. Spans nest, on one thread. Names are copied. */
static XRAYKIT_DETAIL_INLINE void xraykit_span_begin(const char* name) {
  (void)name;
  XRAYKIT_DETAIL_CALL(begin_span, (name));
}
static XRAYKIT_DETAIL_INLINE void xraykit_span_end(void) { XRAYKIT_DETAIL_CALL(end_span, ()); }

/* A moment on this thread's timeline. */
static XRAYKIT_DETAIL_INLINE void xraykit_mark(const char* name) {
  (void)name;
  XRAYKIT_DETAIL_CALL(mark, (name));
}

/* Between these, no thread's new calls are recorded. */
static XRAYKIT_DETAIL_INLINE void xraykit_pause(void) { XRAYKIT_DETAIL_CALL(pause, ()); }
static XRAYKIT_DETAIL_INLINE void xraykit_resume(void) { XRAYKIT_DETAIL_CALL(resume, ()); }

/* For a test framework's listener: all threads' calls between these are reported as a test of this name. */
static XRAYKIT_DETAIL_INLINE void xraykit_case_begin(const char* name) {
  (void)name;
  XRAYKIT_DETAIL_CALL(begin_case, (name));
}
static XRAYKIT_DETAIL_INLINE void xraykit_case_end(void) { XRAYKIT_DETAIL_CALL(end_case, ()); }

/* Records a failed assertion, with its stack and last calls. The message is kept only on request, and may be
 * null. */
static XRAYKIT_DETAIL_INLINE void xraykit_case_fail(const char* file, int line, const char* message) {
  (void)file, (void)line, (void)message;
  XRAYKIT_DETAIL_CALL(fail_case, (file, line, message));
}

enum xraykit_verdict { XRAYKIT_PASSED, XRAYKIT_FAILED, XRAYKIT_SKIPPED };

/* Ends the running case, with its framework's verdict. */
static XRAYKIT_DETAIL_INLINE void xraykit_case_end_as(enum xraykit_verdict verdict) {
  (void)verdict;
  XRAYKIT_DETAIL_CALL(judge_case, (verdict));
  XRAYKIT_DETAIL_CALL(end_case, ());
}

#ifdef __cplusplus
namespace xraykit {

/* A span that lasts as long as the object. */
class ScopedSpan {
 public:
  XRAYKIT_DETAIL_INLINE explicit ScopedSpan(const char* name) {
    (void)name;
    XRAYKIT_DETAIL_CALL(begin_span, (name));
  }
  XRAYKIT_DETAIL_INLINE ~ScopedSpan() { XRAYKIT_DETAIL_CALL(end_span, ()); }
  ScopedSpan(const ScopedSpan&) = delete;
  ScopedSpan& operator=(const ScopedSpan&) = delete;
};

} /* namespace xraykit */

#define XRAYKIT_DETAIL_JOIN(a, b) a##b
#define XRAYKIT_DETAIL_NAME(line) XRAYKIT_DETAIL_JOIN(xraykit_span_, line)
/* A span over the rest of the enclosing block. */
#define XRAYKIT_SPAN(name) const ::xraykit::ScopedSpan XRAYKIT_DETAIL_NAME(__LINE__)(name)
#endif

#endif
