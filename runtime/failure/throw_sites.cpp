#include "runtime/failure/throw_sites.h"

#include <utility>

#include "runtime/core/process.h"
#include "runtime/failure/incident.h"

// Null in a C program.
extern "C" [[gnu::weak, gnu::visibility("default")]] const void* __cxa_current_exception_type();
// Its first member leads to the header of the exception that is being handled.
extern "C" [[gnu::weak, gnu::visibility("default")]] const uintptr_t* __cxa_get_globals();

namespace xraykit::runtime {
namespace {

struct Entry {
  ThrowSite site;
  bool is_busy;
};

// An exception that takes the memory of an earlier one takes its entry too, so few are in use at a time.
constexpr uintptr_t kEntries = 61;
Entry g_entries[kEntries];

void with_site_of(uintptr_t object, auto use) {
  Entry& entry = g_entries[object % kEntries];
  if (__atomic_test_and_set(&entry.is_busy, __ATOMIC_ACQUIRE)) return;
  use(entry.site);
  __atomic_clear(&entry.is_busy, __ATOMIC_RELEASE);
}

}  // namespace

void note_throw(uintptr_t object, const void* type, uintptr_t slot) {
  // Walking the stack costs about as much as the throw. So a test that throws in a loop gets only the place.
  constexpr uint32_t kWalkedInCase = 256;
  Thread* thread = recorded_thread();
  if (thread == nullptr) return;
  if (std::exchange(thread->case_of_throws, g_process.test_case_count) != g_process.test_case_count)
    thread->throws_in_case = 0;
  with_site_of(object, [&](ThrowSite& site) {
    site.object = object;
    site.type = type;
    site.frames[0] = *reinterpret_cast<const uintptr_t*>(slot) - 1;
    site.depth = ++thread->throws_in_case <= kWalkedInCase
                     ? trace_from_call(slot, site.frames, ThrowSite::kMostFrames).depth
                     : 1;
  });
}

const void* handled_exception_type() {
  return __cxa_current_exception_type != nullptr ? __cxa_current_exception_type() : nullptr;
}

void visit_site_of_handled_exception(void (*visit)(const ThrowSite&)) {
  const void* type = handled_exception_type();
  if (type == nullptr || __cxa_get_globals == nullptr) return;
  const uintptr_t header = *__cxa_get_globals();
  // The object follows its header, unless std::rethrow_exception has made a new header that points to it. The
  // first of each pair is libstdc++'s layout, and the second libc++'s.
  const auto* words = reinterpret_cast<const uintptr_t*>(header);
  const uintptr_t candidates[] = {header + 112, header + 128, words[0], words[1]};
  bool is_found = false;
  for (const uintptr_t object : candidates)
    with_site_of(object, [&](const ThrowSite& site) {
      if (site.object == object && site.type == type && !std::exchange(is_found, true)) visit(site);
    });
}

}  // namespace xraykit::runtime
