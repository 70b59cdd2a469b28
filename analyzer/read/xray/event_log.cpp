#include "read/xray/event_log.h"

#include <algorithm>

namespace xraykit {
namespace {

using namespace formats::xray;

uint16_t newest_version(const FileHeader& header) {
  return header.type == kBasicLog ? kBasicVersion : kFdrVersion;
}

FileHeader header_of(std::string_view head) {
  FileHeader header = {};
  std::copy_n(head.data(), std::min(head.size(), sizeof header), reinterpret_cast<char*>(&header));
  return header;
}

}  // namespace

// No text has these two bytes, in UTF-8 or UTF-16.
bool is_binary_log(std::string_view head) { return head.size() >= 4 && header_of(head).type <= kFdrLog; }

bool looks_like_event_log(std::string_view head) {
  constexpr size_t kLongestPreamble = 4096;
  if (!is_binary_log(head)) {
    head = head.substr(0, kLongestPreamble);
    return head.contains("header:") && head.contains("cycle-frequency:");
  }
  constexpr uint64_t kFastestClock = 1'000 * kNanosecondsPerSecond;
  const FileHeader header = header_of(head);
  return head.size() >= sizeof header && header.version >= 1 && header.version <= newest_version(header) &&
         header.ticks_per_second <= kFastestClock;
}

FileHeader read_log_header(const LogBytes& log) {
  const FileHeader header = header_of(log.bytes());
  if (header.version < 1 || header.version > newest_version(header))
    throw Error(
        "'{}' is not an XRay log that xraykit knows: its version reads {}, where a little-endian {} log has "
        "1 to {}",
        log.name(), header.version, header.type == kBasicLog ? "basic" : "FDR", newest_version(header));
  if (log.size() < sizeof header)
    throw Error("'{}' is cut off inside its {}-byte header; record or copy it again", log.name(),
                sizeof header);
  return header;
}

Trace read_event_log(const LogBytes& log, bool skip_damage) {
  if (log.size() == 0) throw Error("'{}' is empty; record or copy it again", log.name());
  if (!is_binary_log(log.bytes())) return read_yaml_trace(log);
  const FileHeader header = read_log_header(log);
  const bool is_basic = header.type == kBasicLog;
  Trace trace = {.name = log.name(),
                 .header = {header.version, header.type, (header.flags & FileHeader::kConstantTsc) != 0,
                            (header.flags & FileHeader::kNonstopTsc) != 0, header.ticks_per_second},
                 .has_pids = header.version >= 3,
                 .may_repeat_records = is_basic && header.version >= 3};
  trace.events = (is_basic ? basic_log_events : fdr_log_events)(log, skip_damage, trace.notes);
  return trace;
}

void report_damage(const LogBytes& log, size_t offset, std::string_view what, bool skip_damage,
                   Notes& notes) {
  if (!skip_damage)
    throw Error("'{}' is damaged at byte {}: {}. Record it again, or skip the damage with --keep-going",
                log.name(), offset, what);
  notes.add({"damaged_log", fmt::format("damaged places in '{}' were skipped", log.name()), 1, true});
}

Note cut_off_note(const LogBytes& log) {
  return {"cut_off_log", fmt::format("'{}' is cut off; its whole records were read", log.name()), 0, true};
}

}  // namespace xraykit
