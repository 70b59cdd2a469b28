#include "runtime/xray/handlers.h"

#include "runtime/xray/foreign_call.h"
#include "runtime/xray/interface.h"
#include "runtime/xray/modes.h"
#include "runtime/xray/stream_sink.h"

namespace xraykit::runtime {
namespace {

Handler g_handler;
ArgumentHandler g_argument_handler;
CustomEventHandler g_custom_event_handler;
TypedEventHandler g_typed_event_handler;

void report(uint64_t id, Hook hook, uint64_t argument) {
  const bool has_argument = hook == Hook::kSledEntryWithArgument;
  const Live live = hook == Hook::kFentry || hook == Hook::kReturn ? Live::kEverything : Live::kArguments;
  const EntryType type = has_argument                  ? EntryType::kEntryWithArgument
                         : is_entry(hook)              ? EntryType::kEntry
                         : hook == Hook::kSledTailExit ? EntryType::kTail
                                                       : EntryType::kExit;
  if (const ArgumentHandler with_argument = has_argument ? observe(g_argument_handler) : nullptr)
    call_foreign(with_argument, id, static_cast<uint64_t>(type), argument, live);
  else if (const Handler handler = observe(g_handler))
    call_foreign(handler, id, static_cast<uint64_t>(type), argument, live);
}

class HandlerSink final : public StreamSink {
  // What a handler itself calls arrives as if a signal had interrupted the hook. Reporting it would never
  // end.
  bool attach(Thread& thread) override { return thread.outer == nullptr; }

  void enter(Thread& thread, const Call& call) override {
    const bool is_span = call.hook >= Hook::kSpanEntry;
    const uint32_t id = is_span                                     ? 0
                        : call.hook <= Hook::kSledEntryWithArgument ? id_in_sled(call.key)
                                                                    : id_of(thread, call);
    push_frame(thread, call, id, 0, 0);
    if (id != 0) report(id, call.hook, call.value);
  }

  // As with LLVM's runtime, a call that an exception leaves reports no exit.
  void leave(Thread& thread, Hook hook) override {
    if (thread.top->node != 0 && hook != Hook::kUnwind) report(thread.top->node, hook, 0);
  }

  void leave_unknown(Thread&, const Call& call) override {
    if (call.hook == Hook::kSledExit && call.value != 0) report(id_in_exit_sled(call.key), call.hook, 0);
    if (call.hook == Hook::kSledTailExit) report(id_in_sled(call.key), call.hook, 0);
  }

  void event(Thread&, const Event& event) override { pass_to_handler(event); }
};

constinit HandlerSink g_sink;

template <typename Function>
int install(Function& slot, Function function) {
  take_over();
  publish(slot, function);
  return 1;
}

}  // namespace

Sink& handler_sink() { return g_sink; }

void pass_argument_to_handler(const Call& call) {
  if (call.hook != Hook::kSledEntryWithArgument) return;
  if (const ArgumentHandler handler = observe(g_argument_handler))
    call_foreign(handler, id_in_sled(call.key), static_cast<uint64_t>(EntryType::kEntryWithArgument),
                 call.value, Live::kArguments);
}

bool pass_to_handler(const Event& event) {
  const auto data = reinterpret_cast<uintptr_t>(event.data.data());
  if (const TypedEventHandler typed = event.typed ? observe(g_typed_event_handler) : nullptr)
    call_foreign(typed, event.type, data, event.data.size(), Live::kEverything);
  else if (const CustomEventHandler custom = event.typed ? nullptr : observe(g_custom_event_handler))
    call_foreign(custom, data, event.data.size(), 0, Live::kEverything);
  else
    return false;
  return true;
}

namespace interface {

int set_handler(Handler handler) {
  install(g_handler, handler);
  activate_handlers();
  return 1;
}

int remove_handler() { return set_handler(nullptr); }
int set_handler_arg1(ArgumentHandler handler) { return install(g_argument_handler, handler); }
int remove_handler_arg1() { return set_handler_arg1(nullptr); }
int set_customevent_handler(CustomEventHandler handler) { return install(g_custom_event_handler, handler); }
int remove_customevent_handler() { return set_customevent_handler(nullptr); }
int set_typedevent_handler(TypedEventHandler handler) { return install(g_typed_event_handler, handler); }
int remove_typedevent_handler() { return set_typedevent_handler(nullptr); }

// As in LLVM, a type is known by the address of its description.
uint16_t register_event_type(const char* description) {
  static Table<uint32_t> types;
  const Locked locked;
  const uint64_t key = reinterpret_cast<uintptr_t>(description) + 1;
  const auto next = static_cast<uint32_t>(types.size);
  if (const uint32_t* known = types.find(key)) return static_cast<uint16_t>(*known);
  types.put(key, next);
  return static_cast<uint16_t>(next);
}

}  // namespace interface
}  // namespace xraykit::runtime
