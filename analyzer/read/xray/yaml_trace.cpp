#include <array>

#include "analysis/events/stored_events.h"
#include "formats/xray_yaml.h"
#include "read/xray/event_log.h"
#include "read/xray/yaml_reader.h"

namespace xraykit {
namespace {

TraceHeader read_header(YamlReader& yaml) {
  enum Key : uint8_t { kVersion, kType, kConstantTsc, kNonstopTsc, kFrequency };
  static constexpr std::array<std::string_view, 5> kKeys = {"version", "type", "constant-tsc", "nonstop-tsc",
                                                            "cycle-frequency"};
  TraceHeader header;
  yaml.mapping(kKeys, kKeys.size(), [&](size_t key) {
    if (key == kVersion) header.version = yaml.integer<uint16_t>();
    if (key == kType) header.type = yaml.integer<uint16_t>();
    if (key == kConstantTsc) header.constant_tsc = yaml.boolean();
    if (key == kNonstopTsc) header.nonstop_tsc = yaml.boolean();
    if (key == kFrequency) header.ticks_per_second = yaml.integer<uint64_t>();
  });
  return header;
}

struct Record {
  ThreadId thread;
  Event event;
  uint16_t type = 0;
  std::vector<uint64_t> arguments;
  std::string payload;
};

void read_record(YamlReader& yaml, StoredEvents& events) {
  enum Key : uint8_t {
    kType,
    kCpu,
    kKind,
    kTsc,
    kFunctionId,
    kFunction,
    kArguments,
    kThread,
    kProcess,
    kData
  };
  static constexpr std::array<std::string_view, 10> kKeys = {
      "type", "cpu", "kind", "tsc", "func-id", "function", "args", "thread", "process", "data"};
  Record record;
  yaml.mapping(kKeys, kTsc + 1, [&yaml, &record](size_t key) {
    if (key == kType) record.type = yaml.integer<uint16_t>();
    if (key == kCpu) record.event.cpu = yaml.integer<uint16_t>();
    if (key == kKind)
      record.event.kind = static_cast<Event::Kind>(yaml.choice(formats::xray::kYamlRecordKinds));
    if (key == kTsc) record.event.tsc = yaml.integer<uint64_t>();
    if (key == kFunctionId) record.event.function = yaml.integer<int32_t>();
    if (key == kFunction) yaml.text();  // Names come from the map, as in llvm-xray.
    if (key == kArguments) yaml.sequence([&] { record.arguments.push_back(yaml.integer<uint64_t>()); });
    if (key == kThread) record.thread.tid = yaml.integer<uint32_t>();
    if (key == kProcess) record.thread.pid = yaml.integer<uint32_t>();
    if (key == kData) record.payload = yaml.bytes();
  });
  events.add(record.thread, record.event, {record.type, record.arguments, record.payload});
}

}  // namespace

Trace read_yaml_trace(const LogBytes& log) {
  static constexpr std::array<std::string_view, 2> kKeys = {"header", "records"};
  YamlReader yaml(log, looks_like_event_log(log.bytes())
                           ? "a valid YAML trace"
                           : "a recording, an XRay log, a time trace or a YAML trace");
  Trace trace = {.name = log.name(), .is_yaml = true};
  auto events = std::make_unique<StoredEvents>();
  bool has_header = false;
  try {
    yaml.document([&] {
      yaml.mapping(kKeys, kKeys.size(), [&](size_t key) {
        if (key == 1) return yaml.sequence([&] { read_record(yaml, *events); });
        trace.header = read_header(yaml);
        has_header = true;
      });
    });
  } catch (const Error&) {
    if (!has_header || events->batch_count() == 0 || !yaml.stopped_in_unfinished_line()) throw;
    trace.notes.add(cut_off_note(log));
  }
  trace.events = std::move(events);
  return trace;
}

}  // namespace xraykit
