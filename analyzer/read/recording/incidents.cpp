#include "read/recording/incidents.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <utility>

#include "formats/incident.h"
#include "names/demangle.h"
#include "read/recording/last_calls.h"
#include "read/recording/real_stack.h"
#include "read/recording/time_base.h"

namespace xraykit::recording {
namespace {

namespace fields = formats::incident;

struct RawIncident {
  bool has(std::string_view keyword) const { return values.contains(keyword); }

  std::string_view text(std::string_view keyword) const { return has(keyword) ? values.at(keyword) : ""; }

  uint64_t number(std::string_view keyword) const { return number_in(text(keyword)); }

  static uint64_t number_in(std::string_view digits) {
    uint64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  }

  const TextContents* record = nullptr;
  std::map<std::string_view, std::string_view> values;
  std::vector<RawFrame> frames, thrown_at;
  std::string_view rings;
};

RawIncident parse_incident(const TextContents& record) {
  RawIncident incident = {&record};
  std::string_view rest = record.text, module;
  for (size_t end = 0; (end = rest.find('\0')) != rest.npos; rest.remove_prefix(end + 1)) {
    const size_t space = std::min(rest.find(' '), end);
    const std::string_view keyword = rest.substr(0, space),
                           value = rest.substr(0, end).substr(std::min(space + 1, end));
    if (keyword == fields::kModule)
      module = value;
    else if (keyword == fields::kFrame)
      (incident.has(fields::kException) ? incident.thrown_at : incident.frames)
          .push_back({module, RawIncident::number_in(value)});
    else
      incident.values.emplace(keyword, value);
  }
  return incident;
}

std::vector<RawIncident> parse_incidents(const Contents& contents) {
  std::vector<RawIncident> incidents;
  for (const TextContents& text : contents.texts) {
    if (text.kind == Block::Kind::kIncident) incidents.push_back(parse_incident(text));
    if (text.kind == Block::Kind::kIncidentCalls && !incidents.empty() &&
        incidents.back().record->owner == text.owner)
      incidents.back().rings = text.text;
  }
  return incidents;
}

std::string cause_of(int signal, const RawIncident& incident) {
  const auto code = static_cast<int>(incident.number(fields::kCode));
  if (incident.has(fields::kOverflow)) return "stack overflow";
  if (code == SI_KERNEL) return "an invalid address, or an instruction that is not allowed";
  if (signal == SIGSEGV && code == SEGV_MAPERR) return "address not mapped";
  if (signal == SIGSEGV && code == SEGV_ACCERR) return "access not allowed";
  if (signal == SIGBUS && code == BUS_ADRALN) return "misaligned address";
  if (signal == SIGBUS && code == BUS_ADRERR) return "beyond the end of a mapped file";
  if (signal == SIGFPE && code == FPE_INTDIV) return "integer division by zero, or overflow";
  if (signal == SIGFPE && code != 0) return "floating-point trap";
  return signal == SIGILL && code != 0 ? "illegal instruction, or a trap" : "";
}

// The program's handler then died or exited while it ran, or let the same instruction fault again.
bool led_to(const RawIncident& caught, const RawIncident& end) {
  constexpr size_t kTellingFrames = 8;
  const std::span start = std::span(caught.frames).first(std::min(caught.frames.size(), kTellingFrames));
  return caught.record->owner == end.record->owner &&
         std::search(end.frames.begin(), end.frames.end(), start.begin(), start.end()) != end.frames.end();
}

class IncidentReader {
 public:
  IncidentReader(const Contents& contents, const SiteNames& names, Symbolizer& symbolizer, Profile& profile)
      : contents_(contents),
        names_(names),
        symbolizer_(symbolizer),
        profile_(profile),
        process_(profile.processes.front()) {}

  void read(bool was_stopped) {
    const std::vector<RawIncident> incidents = parse_incidents(contents_);
    const RawIncident *caught = nullptr, *end = nullptr, *suicide = nullptr;
    for (const RawIncident& raw : incidents) {
      if (raw.has(fields::kFailure)) add_assertion(raw);
      if (raw.has(fields::kCaughtSignal) && end == nullptr) caught = &raw;
      // A program may still crash while it exits.
      if (raw.has(fields::kExit)
              ? end == nullptr
              : raw.has(fields::kFatalSignal) && (end == nullptr || end->has(fields::kExit)))
        end = &raw;
      if (raw.has(fields::kSentSignal) && raw.number(fields::kPeer) == process_.pid) suicide = &raw;
      if (raw.has(fields::kSentSignal) && suicide != &raw) add_sent(raw);
    }

    const bool just_stopped = end == nullptr && !was_stopped && process_.ending == Process::Ending::kAbrupt;
    if (just_stopped && suicide != nullptr && was_last_act(*suicide)) {
      process_.signal = add_signal(*suicide, fields::kSentSignal).signal;
    } else if (caught != nullptr &&
               (end != nullptr ? led_to(*caught, *end) : just_stopped && may_have_ended_in(*caught))) {
      add_signal(*caught, fields::kCaughtSignal).was_caught = true;
    } else if (end != nullptr && end->has(fields::kFatalSignal)) {
      add_signal(*end, fields::kFatalSignal);
    } else if (end != nullptr && end->number(fields::kExit) != 0) {
      add_with_stacks(*end, Incident::Kind::kExit);
    }
  }

 private:
  bool was_last_act(const RawIncident& sent) const {
    if (process_.signal != 0 || process_.exit_code)
      return std::cmp_equal(process_.signal, sent.number(fields::kSentSignal));
    const LaneContents* lane = lane_of(sent);
    return lane == nullptr || lane->lane.last_activity <= sent.record->time;
  }

  // A sanitizer's handler exits by a system call of its own, which the runtime does not see.
  bool may_have_ended_in(const RawIncident& caught) const {
    return caught.number(fields::kCase) == contents_.header.test_case && process_.signal != SIGKILL &&
           process_.signal != SIGTERM;
  }

  const LaneContents* lane_of(const RawIncident& raw) const {
    for (const auto& [offset, lane] : contents_.lanes)
      if (lane.lane.tid == raw.record->owner && lane.lane.outer == 0) return &lane;
    return nullptr;
  }

  Incident& add(const RawIncident& raw, Incident::Kind kind) {
    const auto test_case = names_.find(raw.number(fields::kCase));
    return profile_.incidents.emplace_back(
        Incident{.kind = kind,
                 .tid = raw.record->owner,
                 .time = TimeBase(contents_.header).moment(raw.record->time),
                 .test_case = test_case != names_.end() ? profile_.functions[test_case->second].name : "",
                 .peer = static_cast<uint32_t>(raw.number(fields::kPeer))});
  }

  Incident& add_with_stacks(const RawIncident& raw, Incident::Kind kind) {
    Incident& incident = add(raw, kind);
    incident.stack = name_stack(raw.frames, contents_, process_, symbolizer_);
    incident.stack_is_whole = raw.has(fields::kWhole);
    // GCC marks a type that is local to its file with a star.
    std::string_view type = raw.text(fields::kException);
    if (type.starts_with('*')) type.remove_prefix(1);
    if (!type.empty()) incident.exception = demangle_type(type);
    incident.thrown_at = name_stack(raw.thrown_at, contents_, process_, symbolizer_);
    if (const LaneContents* lane = lane_of(raw))
      incident.last_calls = read_last_calls(raw.rings, *lane, contents_, names_, profile_.functions);
    return incident;
  }

  void add_sent(const RawIncident& raw) {
    add(raw, Incident::Kind::kSent).signal = static_cast<int>(raw.number(fields::kSentSignal));
  }

  void add_assertion(const RawIncident& raw) {
    Incident& incident = add_with_stacks(raw, Incident::Kind::kAssertion);
    incident.line = static_cast<uint32_t>(raw.number(fields::kFailure));
    incident.message = raw.text(fields::kMessage);
    // __FILE__ is relative to wherever the compiler ran, and the debug information knows where that was.
    const std::filesystem::path given = raw.text(fields::kFile);
    const auto frame = std::ranges::find_if(incident.stack, [&](const StackFrame& each) {
      return std::filesystem::path(each.file).filename() == given.filename();
    });
    if (!given.empty())
      incident.file = frame != incident.stack.end() ? frame->file : symbolizer_.shorten(given);
  }

  Incident& add_signal(const RawIncident& raw, std::string_view kind) {
    Incident& incident = add_with_stacks(raw, Incident::Kind::kSignal);
    incident.signal = static_cast<int>(raw.number(kind));
    incident.cause = cause_of(incident.signal, raw);
    if ((incident.signal == SIGSEGV || incident.signal == SIGBUS) && raw.has(fields::kAddress) &&
        raw.number(fields::kCode) != SI_KERNEL)
      incident.address = raw.number(fields::kAddress);
    const std::string_view text = raw.text(fields::kText);
    incident.message = text.substr(0, text.find_last_not_of('\n') + 1);
    return incident;
  }

  const Contents& contents_;
  const SiteNames& names_;
  Symbolizer& symbolizer_;
  Profile& profile_;
  Process& process_;
};

}  // namespace

void add_incidents(const Contents& contents, const SiteNames& names, Symbolizer& symbolizer, bool was_stopped,
                   Profile& profile) {
  IncidentReader(contents, names, symbolizer, profile).read(was_stopped);
  for (const TextContents& text : contents.texts) {
    const auto name = text.kind == Block::Kind::kCaseVerdict
                          ? names.find(Site::pack(Site::kNamed, text.owner))
                          : names.end();
    if (name == names.end()) continue;
    CaseVerdicts& verdicts = profile.verdicts[profile.functions[name->second].name];
    ++(text.text == "failed" ? verdicts.failed : text.text == "skipped" ? verdicts.skipped : verdicts.passed);
  }
}

}  // namespace xraykit::recording
