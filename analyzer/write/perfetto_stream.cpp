#include "analysis/events/survey.h"
#include "write/perfetto.h"

namespace xraykit {
namespace {

class SliceWriter {
 public:
  struct Call {};

  SliceWriter(const Survey& survey, std::vector<FunctionId> functions, PerfettoWriter& writer)
      : survey_(survey), functions_(std::move(functions)), writer_(writer) {}

  Call enter(Whereabouts where, int32_t id, Call&) {
    writer_.begin(where.thread, since_start(where.now), functions_[survey_.functions.at(id)]);
    return {};
  }

  void leave(Whereabouts where, const Call&, uint64_t, CallEnd) {
    writer_.end(where.thread, since_start(where.now));
  }

  void detail(Whereabouts where, const Event& event, const EventBatch& batch) {
    const std::string name = mark_name(event, batch.detail(event));
    if (!name.empty()) writer_.mark(where.thread, since_start(std::max(where.now, event.tsc)), name);
  }

 private:
  uint64_t since_start(uint64_t moment) const {
    return to_nanoseconds(moment - survey_.start, survey_.outline.ticks_per_second);
  }

  const Survey& survey_;
  std::vector<FunctionId> functions_;  // In the survey's order.
  PerfettoWriter& writer_;
};

}  // namespace

Notes write_perfetto(const Trace& trace, Output& out) {
  Survey survey = survey_trace(trace);
  Profile& outline = survey.outline;
  std::vector<FunctionId> functions;
  for (const FunctionRef& function : trace.name_functions(survey.functions.ids(), outline.notes))
    functions.push_back(outline.functions.intern(function));
  PerfettoWriter writer(outline, out);
  SliceWriter slices(survey, std::move(functions), writer);
  CallMatcher(trace, slices).run();  // The survey has its notes.
  writer.flush();
  return outline.notes;
}

}  // namespace xraykit
