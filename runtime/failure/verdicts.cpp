#include "runtime/failure/verdicts.h"

#include <utility>

#include "runtime/core/options.h"
#include "runtime/core/spans.h"
#include "runtime/failure/incident.h"
#include "runtime/recorder/store.h"

namespace xraykit::runtime {

bool claim_listener(const void* framework, bool is_automatic) {
  if (is_automatic && (g_process.sink == nullptr || !g_process.sink->roots_test_cases())) return false;
  g_process.expects_cases = true;
  if (framework == nullptr) return true;
  static const void* claimed[8];
  const Locked locked;
  for (const void*& known : claimed) {
    if (known == framework) return false;
    if (known != nullptr) continue;
    known = framework;
    break;
  }
  return true;
}

void note_failed_assertion(const char* file, int line, const char* message, uintptr_t slot) {
  constexpr uint32_t kMostInCase = 3;  // Later ones mostly follow from the first.
  static uint32_t test_case, in_case;
  if (!can_record_incident(slot) || !g_store.has_room(Block::Kind::kIncident, g_store.limit() / 16)) return;
  const Locked locked;
  if (std::exchange(test_case, g_process.test_case_count) != g_process.test_case_count) in_case = 0;
  if (in_case == kMostInCase) return;
  ++in_case;
  Incident record(incident::kFailure, line > 0 ? static_cast<uint64_t>(line) : 0);
  if (file != nullptr) record.add(incident::kFile, file);
  if (message != nullptr && g_options.record_messages) record.add(incident::kMessage, message);
  record.store(slot);
}

void note_verdict(const char* verdict, uintptr_t slot) {
  if (g_process.test_case != 0 && can_record_incident(slot) &&
      g_store.has_room(Block::Kind::kCaseVerdict, g_store.limit() / 16))
    g_store.add_text(Block::Kind::kCaseVerdict, SpanName::of(g_process.test_case).number, verdict);
}

}  // namespace xraykit::runtime
