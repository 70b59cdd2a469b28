// Reads XRay's basic logs, FDR logs and YAML traces. formats/xray_log.h has the binary layouts.
#pragma once

#include <string_view>

#include "formats/xray_log.h"
#include "model/trace.h"
#include "read/xray/log_bytes.h"
#include "support/error.h"

namespace xraykit {

// Whether a file that starts with these bytes is one of the three. Binary logs have no magic number, so this
// asks for more than read_event_log() does.
bool looks_like_event_log(std::string_view head);
bool is_binary_log(std::string_view head);

// A log that is cut off yields its whole records, and a note. One that is damaged is an error, now or when
// the damaged batch is read, unless `skip_damage` is set. Functions are named by id.
Trace read_event_log(const LogBytes& log, bool skip_damage = false);

// The parts of read_event_log().

formats::xray::FileHeader read_log_header(const LogBytes& log);
std::unique_ptr<EventSource> basic_log_events(const LogBytes& log, bool skip_damage, Notes& notes);
std::unique_ptr<EventSource> fdr_log_events(const LogBytes& log, bool skip_damage, Notes& notes);
Trace read_yaml_trace(const LogBytes& log);

// Throws, or under `skip_damage` adds a note.
void report_damage(const LogBytes& log, size_t offset, std::string_view what, bool skip_damage, Notes& notes);
Note cut_off_note(const LogBytes& log);

}  // namespace xraykit
