#include "write/perfetto.h"

#include "support/protobuf.h"
#include "support/text.h"

namespace xraykit {
namespace {

using Message = ProtobufMessage;

// Field numbers and values, by message.
namespace trace {
enum : uint32_t { kPacket = 1 };
}
namespace packet {
enum : uint32_t {
  kTimestamp = 8,
  kSequenceId = 10,
  kTrackEvent = 11,
  kInternedData = 12,
  kSequenceFlags = 13,
  kTrackDescriptor = 60,
  kFirstOnSequence = 87,
};
enum Flag : uint32_t { kStateCleared = 1, kNeedsState = 2 };
}  // namespace packet
namespace event {
enum : uint32_t { kAnnotations = 4, kType = 9, kNameId = 10, kTrack = 11, kName = 23 };
enum Type : uint32_t { kBegin = 1, kEnd = 2, kInstant = 3 };
}  // namespace event
namespace annotation {
enum : uint32_t { kStringValue = 6, kName = 10 };
}
namespace interned {
enum : uint32_t { kEventNames = 2 };
}
namespace event_name {
enum : uint32_t { kId = 1, kName = 2 };
}
namespace track {
enum : uint32_t { kUuid = 1, kProcess = 3, kThread = 4 };
}
namespace descriptor {
enum : uint32_t { kPid = 1, kTid = 2, kThreadName = 5, kProcessName = 6 };
}

constexpr uint32_t kSequence = 2;  // The tracing service has 1.
constexpr size_t kBatchSize = size_t{64} << 10;

// Ids must not be zero.
uint64_t name_id(FunctionId function) { return uint64_t{function} + 1; }
uint64_t thread_uuid(uint32_t thread) { return 2 * uint64_t{thread} + 1; }
uint64_t process_uuid(uint32_t process) { return 2 * uint64_t{process} + 2; }

template <typename AddFields>
void add_packet(std::string& bytes, AddFields add_fields) {
  Message root(bytes);
  Message message(root, trace::kPacket);
  message.add_number(packet::kSequenceId, kSequence);
  add_fields(message);
}

// Whether this is the first time for `index`.
bool first_use(std::vector<bool>& used, size_t index) {
  if (index >= used.size()) used.resize(index + 1);
  if (used[index]) return false;
  return used[index] = true;
}

}  // namespace

PerfettoWriter::PerfettoWriter(const Profile& profile, Output& out)
    : profile_(profile), out_(out), pids_(profile.processes.size()) {
  add_packet(bytes_, [](Message& message) {
    message.add_number(packet::kSequenceFlags, packet::kStateCleared);
    message.add_number(packet::kFirstOnSequence, true);
  });
}

void PerfettoWriter::describe_process(uint32_t index) {
  const Process& process = profile_.processes[index];
  pids_[index] = process_ids_.take(process.pid);
  add_packet(bytes_, [&](Message& message) {
    Message row(message, packet::kTrackDescriptor);
    row.add_number(track::kUuid, process_uuid(index));
    Message about(row, track::kProcess);
    about.add_number(descriptor::kPid, pids_[index]);
    if (!process.name.empty()) about.add_string(descriptor::kProcessName, valid_utf8(process.name));
  });
}

void PerfettoWriter::describe_thread(uint32_t index) {
  const Thread& thread = profile_.threads[index];
  if (pids_[thread.process] == 0) describe_process(thread.process);
  add_packet(bytes_, [&](Message& message) {
    Message row(message, packet::kTrackDescriptor);
    row.add_number(track::kUuid, thread_uuid(index));
    Message about(row, track::kThread);
    about.add_number(descriptor::kPid, pids_[thread.process]);
    about.add_number(descriptor::kTid, thread_ids_.take(thread.tid));
    if (!thread.name.empty()) about.add_string(descriptor::kThreadName, valid_utf8(thread.name));
  });
}

void PerfettoWriter::describe_function(FunctionId function) {
  add_packet(bytes_, [&](Message& message) {
    message.add_number(packet::kSequenceFlags, packet::kNeedsState);
    Message data(message, packet::kInternedData);
    Message name(data, interned::kEventNames);
    name.add_number(event_name::kId, name_id(function));
    name.add_string(event_name::kName, valid_utf8(profile_.functions[function].name));
  });
}

template <typename AddFields>
void PerfettoWriter::add_event(uint32_t thread, uint64_t time, uint32_t type, AddFields add_fields) {
  if (first_use(described_threads_, thread)) describe_thread(thread);
  add_packet(bytes_, [&](Message& message) {
    message.add_number(packet::kTimestamp, time);
    if (type == event::kBegin) message.add_number(packet::kSequenceFlags, packet::kNeedsState);
    Message fields(message, packet::kTrackEvent);
    fields.add_number(event::kType, type);
    fields.add_number(event::kTrack, thread_uuid(thread));
    add_fields(fields);
  });
  if (bytes_.size() >= kBatchSize) flush();
}

void PerfettoWriter::begin(uint32_t thread, uint64_t time, FunctionId function, std::string_view detail) {
  if (first_use(described_functions_, function)) describe_function(function);
  add_event(thread, time, event::kBegin, [&](Message& fields) {
    fields.add_number(event::kNameId, name_id(function));
    if (detail.empty()) return;
    Message argument(fields, event::kAnnotations);
    argument.add_string(annotation::kName, "detail");
    argument.add_string(annotation::kStringValue, valid_utf8(detail));
  });
}

void PerfettoWriter::end(uint32_t thread, uint64_t time) {
  add_event(thread, time, event::kEnd, [](Message&) {});
}

void PerfettoWriter::mark(uint32_t thread, uint64_t time, std::string_view name) {
  add_event(thread, time, event::kInstant,
            [&](Message& fields) { fields.add_string(event::kName, valid_utf8(name)); });
}

void PerfettoWriter::flush() {
  out_.write(bytes_);
  bytes_.clear();
}

Notes write_perfetto(const Profile& profile, const TimelineLimits& limits, Output& out) {
  Notes notes;
  const std::vector<Timeline> timelines = select_timelines(profile, limits, notes);
  const uint64_t start = run_start(profile);
  const auto since_start = [&](uint64_t moment) {
    return to_nanoseconds(moment - start, profile.ticks_per_second);
  };
  PerfettoWriter writer(profile, out);
  for (uint32_t thread = 0; thread < timelines.size(); ++thread) {
    std::vector<uint64_t> open_ends;
    const auto close_down_to = [&](size_t depth) {
      for (; open_ends.size() > depth; open_ends.pop_back()) writer.end(thread, open_ends.back());
    };
    for (const Span& span : timelines[thread].spans) {
      close_down_to(span.depth);
      writer.begin(thread, since_start(span.start), span.function, profile.threads[thread].detail_of(span));
      open_ends.push_back(since_start(span.start + span.duration));
    }
    close_down_to(0);
    for (const Mark& mark : timelines[thread].marks) writer.mark(thread, since_start(mark.time), mark.name);
  }
  writer.flush();
  return notes;
}

}  // namespace xraykit
