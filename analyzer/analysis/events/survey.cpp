#include "analysis/events/survey.h"

namespace xraykit {

Survey survey_trace(const Trace& trace) {
  Survey survey;
  CallMatcher matcher(trace, survey);
  Notes notes = for_each_batch(trace, [&](const EventBatch& batch) {
    matcher.match(batch);
    survey.first_of_batch = survey.calls;
  });
  notes += matcher.finish();
  std::ranges::sort(survey.late_ends);
  survey.outline = empty_profile(trace, matcher.threads());
  survey.outline.notes += notes;
  return survey;
}

}  // namespace xraykit
