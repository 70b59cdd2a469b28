#include "write/event_log.h"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <utility>

#include "analysis/events/id_index.h"
#include "formats/xray_log.h"
#include "formats/xray_yaml.h"
#include "support/yaml_text.h"

namespace xraykit {
namespace {

using namespace formats::xray;

template <typename Record>
void write_record(const Record& record, Output& out) {
  out.write({reinterpret_cast<const char*>(&record), sizeof record});
}

void append_yaml_record(fmt::memory_buffer& line, ThreadId thread, const Event& event,
                        const EventDetail& detail, std::string_view name) {
  const auto to = fmt::appender(line);
  fmt::format_to(to, FMT_COMPILE("\n  - {{ type: {}, func-id: {}, function: {}"), detail.type, event.function,
                 name);
  if (!detail.arguments.empty()) fmt::format_to(to, ", args: [ {} ]", fmt::join(detail.arguments, ", "));
  fmt::format_to(to, FMT_COMPILE(", cpu: {}"), event.cpu);
  if (thread.tid != 0) fmt::format_to(to, FMT_COMPILE(", thread: {}"), thread.tid);
  if (thread.pid != 0) fmt::format_to(to, FMT_COMPILE(", process: {}"), thread.pid);
  fmt::format_to(to, FMT_COMPILE(", kind: {}, tsc: {}, data: {} }}"),
                 kYamlRecordKinds[std::to_underlying(event.kind)], event.tsc,
                 detail.payload.empty() ? "''" : yaml_scalar(detail.payload));
}

}  // namespace

Notes write_basic_log(const Trace& trace, EventOrder order, Output& out) {
  const TraceHeader& header = trace.header;
  const uint16_t version =
      header.type == kBasicLog ? std::clamp<uint16_t>(header.version, 1, kBasicVersion) : kBasicVersion;
  const uint32_t flags = (header.constant_tsc ? FileHeader::kConstantTsc : 0) |
                         (header.nonstop_tsc ? FileHeader::kNonstopTsc : 0);
  write_record(FileHeader{version, kBasicLog, flags, header.ticks_per_second}, out);

  uint64_t dropped = 0;
  Notes notes = trace.notes;
  notes += for_each_event(trace, order, [&](ThreadId thread, const Event& event, const EventDetail& detail) {
    const bool is_call = event.kind < Event::Kind::kCustom;
    dropped += is_call ? detail.arguments.size() : 1;
    if (!is_call) return;
    const auto kind =
        event.kind == Event::Kind::kEnterWithArgument ? CallKind::kEnter : static_cast<CallKind>(event.kind);
    write_record(BasicFunctionRecord{kFunctionRecord, static_cast<uint8_t>(event.cpu), kind, event.function,
                                     event.tsc, thread.tid, version >= 3 ? thread.pid : 0},
                 out);
  });
  if (dropped != 0)
    notes.add({"raw_details",
               "arguments and events are left out of raw output; yaml and trace_event keep them", dropped});
  return notes;
}

Notes write_yaml_trace(const Trace& trace, EventOrder order, Output& out) {
  const TraceHeader& header = trace.header;
  out.print(
      "---\nheader:\n  version:         {}\n  type:            {}\n  constant-tsc:    {}\n  nonstop-tsc:     "
      "{}\n"
      "  cycle-frequency: {}\nrecords:",
      header.version, header.type, header.constant_tsc, header.nonstop_tsc, header.ticks_per_second);

  IdIndex functions;
  std::vector<std::string> names;
  fmt::memory_buffer line;
  Notes notes = trace.notes, naming;
  notes += for_each_event(trace, order, [&](ThreadId thread, const Event& event, const EventDetail& detail) {
    const uint32_t function = functions(event.function);
    if (function == names.size())
      names.push_back(yaml_scalar(trace.name_functions({&event.function, 1}, naming)[0]->name));
    line.clear();
    append_yaml_record(line, thread, event, detail, names[function]);
    out.write({line.data(), line.size()});
  });
  out.write(names.empty() ? "         []\n...\n" : "\n...\n");
  return notes += naming;
}

}  // namespace xraykit
