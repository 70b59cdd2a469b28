#include "read/time_trace/trace_file.h"

#include <tsl/robin_map.h>

#include <charconv>
#include <cmath>
#include <deque>
#include <optional>
#include <tuple>

#include "formats/time_trace.h"
#include "read/time_trace/event_windows.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace dom = simdjson::dom;

// Sums of a few such times still fit in 63 bits. As Unix time it is the year 2112.
constexpr int64_t kLatestMicrosecond = 4'500'000'000'000'000;

// The members of one event.
struct Fields {
  std::string_view phase, name;
  std::optional<dom::element> pid, tid, ts, dur, id;
  std::optional<dom::object> args;

  explicit Fields(dom::object event) {
    for (const auto [key, value] : event) {
      if (key == "ts")
        ts = value;
      else if (key == "ph")
        phase = text_of(value);
      else if (key == "pid")
        pid = value;
      else if (key == "tid")
        tid = value;
      else if (key == "dur")
        dur = value;
      else if (key == "name")
        name = text_of(value);
      else if (key == "args" && value.is_object())
        args = dom::object(value);
      else if (key == "id")
        id = value;
    }
  }

  static std::string_view text_of(dom::element value) {
    return value.is_string() ? value.get_string().value_unsafe() : std::string_view();
  }

  std::optional<dom::element> argument(std::string_view key) const {
    dom::element value;
    return args && !args->at_key(key).get(value) ? std::optional(value) : std::nullopt;
  }

  std::string_view text_argument(std::string_view key) const {
    const std::optional<dom::element> value = argument(key);
    return value ? text_of(*value) : std::string_view();
  }
};

// llvm-xray writes its numbers as strings.
std::optional<double> number_of(dom::element value) {
  double number = 0;
  if (!value.get(number)) return number;
  const std::string_view text = Fields::text_of(value);
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// What pairs an async beginning with its end: a number, or any text.
uint32_t pair_id(const std::optional<dom::element>& value) {
  uint64_t id = 0;
  if (value && value->get(id)) id = std::hash<std::string>()(simdjson::minify(*value));
  return static_cast<uint32_t>(id);
}

}  // namespace

uint32_t TraceFile::name_id(std::string_view name) const {
  return static_cast<uint32_t>(std::ranges::find(names, name) - names.begin());
}

Interval TraceFile::interval(size_t index) const {
  const Event& span = spans[index];
  const auto order = static_cast<int32_t>(index);
  return {span.start, span.end, static_cast<uint32_t>(index), children_first ? -order : order, 0, span.async};
}

class TraceFileParser::Implementation {
 public:
  const TraceFile& parse(const std::filesystem::path& path) {
    reset(path);
    windows_.read(path, [this](dom::array events, dom::element root) {
      for (const dom::element event : events) {
        if (!event.is_object()) throw Error("'{}' lists an event that is not an object", path_->native());
        add(Fields(event));
      }
      dom::element beginning;
      if (root["beginningOfTime"].get(beginning)) return;
      file_.beginning_unix_ns =
          static_cast<uint64_t>(std::max<int64_t>(0, time_of(beginning, "beginningOfTime")));
      file_.children_first = !ties_have_parents_first_;
    });
    close_unpaired();
    file_.names.assign(std::make_move_iterator(names_.begin()), std::make_move_iterator(names_.end()));
    return file_;
  }

 private:
  // What a beginning and its end have in common: the track, and for an async pair its name and id.
  using PairKey = std::tuple<uint32_t, uint32_t, uint32_t>;

  void reset(const std::filesystem::path& path) {
    path_ = &path;
    file_ = {.spans = std::move(file_.spans), .details = std::move(file_.details)};
    file_.spans.clear();
    file_.details.clear();
    names_.clear();
    name_ids_.clear();
    track_ids_.clear();
    open_.clear();
  }

  int64_t time_of(const std::optional<dom::element>& value, std::string_view key) const {
    constexpr auto kScale = static_cast<int64_t>(formats::kNanosecondsPerMicrosecond);
    int64_t whole = 0;
    if (value && !value->get(whole) && whole > -kLatestMicrosecond && whole < kLatestMicrosecond)
      return whole * kScale;
    const std::optional<double> number = value ? number_of(*value) : std::nullopt;
    if (number && std::abs(*number) < kLatestMicrosecond) return std::llround(*number * kScale);
    throw bad_value(value, key, "a number of microseconds");
  }

  uint32_t id_of(const std::optional<dom::element>& value, std::string_view key) const {
    uint64_t whole = 0;
    if (!value || !value->get(whole)) return static_cast<uint32_t>(whole);
    const double number = number_of(*value).value_or(-1);
    if (number >= 0 && number <= UINT32_MAX) return static_cast<uint32_t>(number);
    throw bad_value(value, key, "a whole number");
  }

  Error bad_value(const std::optional<dom::element>& value, std::string_view key,
                  std::string_view wanted) const {
    return Error("'{}' has an event whose \"{}\" is {}; it must be {}", path_->native(), key,
                 value ? printable(simdjson::minify(*value).substr(0, 40)) : "missing", wanted);
  }

  uint32_t name_id(std::string_view name) {
    if (const auto known = name_ids_.find(name); known != name_ids_.end()) return known->second;
    const auto id = static_cast<uint32_t>(names_.size());
    name_ids_.emplace(names_.emplace_back(name), id);
    return id;
  }

  uint32_t track_id(const Fields& fields) {
    const uint32_t pid = id_of(fields.pid, "pid"), tid = id_of(fields.tid, "tid");
    const auto [entry, added] =
        track_ids_.try_emplace({pid, tid}, static_cast<uint32_t>(file_.tracks.size()));
    if (added) file_.tracks.push_back({pid, tid});
    return entry->second;
  }

  TraceFile::Event event_of(const Fields& fields) {
    const int64_t start = time_of(fields.ts, "ts");
    const std::string_view detail = fields.text_argument("detail");
    file_.details += detail;
    return {.start = start,
            .end = start,
            .name = name_id(fields.name),
            .track = track_id(fields),
            .detail_at = file_.details.size() - detail.size(),
            .detail_size = static_cast<uint32_t>(detail.size()),
            .async = fields.phase == "b"};
  }

  void add(const Fields& fields) {
    if (fields.phase.size() != 1)
      throw Error("'{}' has an event without a one-letter \"ph\", so it is no time trace", path_->native());
    switch (fields.phase.front()) {
      case 'X':
        return add_complete(fields);
      case 'B':
      case 'b':
        open_[pair_key(fields)].push_back(file_.spans.size());
        return file_.spans.push_back(event_of(fields));
      case 'E':
      case 'e':
        return add_end(fields);
      case 'i':
      case 'I':
        return file_.instants.push_back(event_of(fields));
      case 'M':
        return add_metadata(fields);
      default:  // Counters, flows and the like say nothing about calls.
        return;
    }
  }

  void add_complete(const Fields& fields) {
    const int64_t length = time_of(fields.dur, "dur");
    if (length < 0) {
      ++file_.unpaired;
    } else if (fields.name.starts_with(formats::kTotalPrefix) && fields.argument("count")) {
      file_.totals.push_back({std::string(fields.name.substr(formats::kTotalPrefix.size())),
                              count_of(fields, "count"), static_cast<uint64_t>(length)});
    } else {
      file_.spans.emplace_back(event_of(fields)).end += length;
    }
  }

  static uint64_t count_of(const Fields& fields, std::string_view key) {
    const double count = number_of(*fields.argument(key)).value_or(0);
    return count > 0 && count < 1e18 ? static_cast<uint64_t>(count) : 0;
  }

  PairKey pair_key(const Fields& fields) {
    if (fields.phase == "B" || fields.phase == "E") return {track_id(fields), UINT32_MAX, 0};
    return {track_id(fields), name_id(fields.name), pair_id(fields.id)};
  }

  void add_end(const Fields& fields) {
    std::vector<size_t>& open = open_[pair_key(fields)];
    if (open.empty()) {
      ++file_.unpaired;
      return;
    }
    TraceFile::Event& span = file_.spans[open.back()];
    span.end = std::max(span.start, time_of(fields.ts, "ts"));
    open.pop_back();
  }

  void add_metadata(const Fields& fields) {
    if (fields.name == "process_name") {
      file_.process_names[id_of(fields.pid, "pid")] = fields.text_argument("name");
      file_.made_by_us |= fields.argument(formats::kProducerKey).has_value();
      ties_have_parents_first_ |= fields.argument(formats::kTiesKey).has_value();
      file_.children_first &= !ties_have_parents_first_;
    } else if (fields.name == "thread_name") {
      const uint32_t track = track_id(fields);
      file_.tracks[track].name = fields.text_argument("name");
    }
  }

  // A span that never ended lasts as long as the trace.
  void close_unpaired() {
    for (const TraceFile::Event& span : file_.spans) file_.end = std::max(file_.end, span.end);
    for (const auto& [_, open] : open_) {
      for (const size_t index : open) file_.spans[index].end = file_.end;
      file_.unpaired += open.size();
    }
  }

  EventWindows windows_;
  const std::filesystem::path* path_ = nullptr;
  TraceFile file_;
  bool ties_have_parents_first_ = false;
  std::deque<std::string> names_;  // They stay in place for the keys of name_ids_.
  tsl::robin_map<std::string_view, uint32_t> name_ids_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> track_ids_;
  std::map<PairKey, std::vector<size_t>> open_;
};

TraceFileParser::TraceFileParser() : implementation_(std::make_unique<Implementation>()) {}

TraceFileParser::~TraceFileParser() = default;

const TraceFile& TraceFileParser::parse(const std::filesystem::path& path) {
  return implementation_->parse(path);
}

}  // namespace xraykit
