#include "runtime/failure/incident.h"

#include "runtime/core/gate.h"
#include "runtime/core/modules.h"
#include "runtime/failure/throw_sites.h"
#include "runtime/recorder/recent_calls.h"

namespace xraykit::runtime {
namespace {

constexpr uint32_t kMostFrames = 256;
Text<64 << 10> g_fields;
uintptr_t g_frames[kMostFrames];

bool is_recording() { return g_process.sink != nullptr && g_process.sink->roots_test_cases(); }

}  // namespace

bool can_record_incident(uintptr_t position) {
  if (!is_recording() || !adopt_process()) return false;
  if (!g_store.is_open()) const Gate opens_recording(position);
  return g_store.is_open();
}

Thread* recorded_thread() {
  Thread* thread = current_thread();
  const bool is_current = is_recording() && thread != nullptr && thread->sink == g_process.sink &&
                          thread->generation == g_process.generation;
  return is_current ? thread : nullptr;
}

Incident::Incident(std::string_view kind, uint64_t value) {
  g_fields.clear();
  add(kind, value);
  add(incident::kCase, g_store.header().test_case);
}

void Incident::add(std::string_view keyword, uint64_t number) {
  g_fields << keyword << ' ' << number << '\0';
}

void Incident::add(std::string_view keyword, std::string_view text) {
  constexpr size_t kLongestText = 4096;
  g_fields << keyword << ' ' << first(text, kLongestText) << '\0';
}

void Incident::store(const ucontext_t& context) { finish(trace_from_signal(context, g_frames, kMostFrames)); }
void Incident::store(uintptr_t slot) { finish(trace_from_call(slot, g_frames, kMostFrames)); }

void Incident::add_frames(const uintptr_t* frames, uint32_t depth) {
  dl_phdr_info module = {};
  for (uint32_t level = 0; level < depth; ++level) {
    if (!module_holds(module, reinterpret_cast<const void*>(frames[level]))) {
      static Path path;
      Text<256> build_id;
      module = loaded_module_at(frames[level]);
      find_build_id(module, build_id);
      path.clear();
      if (module.dlpi_phdr != nullptr) find_module_path(module, path);
      g_fields << incident::kModule << ' ' << build_id.view() << ' ' << path.view() << '\0';
    }
    add(incident::kFrame, frames[level] - module.dlpi_addr);
  }
}

void Incident::add_exception() {
  const void* type = handled_exception_type();
  // A std::type_info has its name after its vtable.
  StackReader memory({});
  uintptr_t name = 0;
  if (type == nullptr || !memory.read(reinterpret_cast<uintptr_t>(type) + sizeof type, name) ||
      !is_readable(name))
    return;
  add(incident::kException, reinterpret_cast<const char*>(name));
  visit_site_of_handled_exception([](const ThrowSite& site) { add_frames(site.frames, site.depth); });
}

void Incident::finish(const Backtrace& trace) {
  add_frames(g_frames, trace.depth);
  if (trace.is_whole) add(incident::kWhole);
  add_exception();
  const uint32_t tid = thread_id();
  const Thread* thread = recorded_thread();
  if (g_store.add_text(Block::Kind::kIncident, tid, g_fields) != 0 && thread != nullptr &&
      has_recent_calls(*thread) && g_store.has_room(Block::Kind::kIncidentCalls, g_store.limit() / 16))
    g_store.add_text(Block::Kind::kIncidentCalls, tid,
                     {reinterpret_cast<const char*>(thread->recent), sizeof(RecentCalls)});
}

}  // namespace xraykit::runtime
