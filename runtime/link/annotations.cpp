// The functions behind <xraykit/xraykit.h>.
#include "runtime/link/services.h"

using xraykit::runtime::Services;

// The slot of this call's return address, or its like where that is in a register.
#define XRAYKIT_POSITION (reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa()) - sizeof(uintptr_t))

extern "C" {

void xraykit_runtime_begin_span(const char* name) {
  if (const Services* owner = xraykit_copy.owner) owner->begin_span(name, XRAYKIT_POSITION);
}

void xraykit_runtime_end_span() {
  if (const Services* owner = xraykit_copy.owner) owner->end_span(XRAYKIT_POSITION);
}

void xraykit_runtime_begin_case(const char* name) {
  if (const Services* owner = xraykit_copy.owner) owner->begin_test_case(name, XRAYKIT_POSITION);
}

void xraykit_runtime_end_case() {
  if (const Services* owner = xraykit_copy.owner) owner->end_test_case(XRAYKIT_POSITION);
}

void xraykit_runtime_fail_case(const char* file, int line, const char* message) {
  if (const Services* owner = xraykit_copy.owner)
    owner->note_failed_assertion(file, line, message, XRAYKIT_POSITION);
}

void xraykit_runtime_judge_case(int verdict) {
  constexpr const char* kByNumber[] = {"passed", "failed", "skipped"};
  if (const Services* owner = xraykit_copy.owner; owner != nullptr && verdict >= 0 && verdict <= 2)
    owner->note_verdict(kByNumber[verdict], XRAYKIT_POSITION);
}

int xraykit_runtime_claim_listener(const void* framework, int is_automatic) {
  const Services* owner = xraykit_copy.owner;
  return owner != nullptr && owner->claim_listener(framework, is_automatic != 0);
}

void xraykit_runtime_mark(const char* name) {
  if (const Services* owner = xraykit_copy.owner) owner->add_mark(name, XRAYKIT_POSITION);
}

void xraykit_runtime_pause() {
  if (const Services* owner = xraykit_copy.owner) owner->set_paused(true);
}

void xraykit_runtime_resume() {
  if (const Services* owner = xraykit_copy.owner) owner->set_paused(false);
}

}  // extern "C"
