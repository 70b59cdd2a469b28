#include <fmt/ranges.h>

#include "explain/writers.h"
#include "support/text.h"
#include "write/stack_text.h"
#include "write/test_groups.h"

namespace xraykit {
namespace {

constexpr size_t kMostTests = 10, kMostStacks = 3, kLastCalls = 4;

std::string last_calls_line(const LastCalls& calls, const ViewOptions& view) {
  std::vector<std::string> parts;
  for (const RepeatedCalls& repeat : std::span(calls).last(std::min(calls.size(), kLastCalls)))
    parts.push_back(display_text(repeat_text(repeat, view), view));
  return parts.empty() ? "" : fmt::format("  Its last calls: {}\n", fmt::join(parts, ", "));
}

std::string detail_lines(const Finding& finding) {
  constexpr size_t kLongestDetail = 240;
  std::string text;
  for (const std::string& detail : finding.details) {
    std::string line = detail;
    replace_all(line, "\n", " ");
    text += fmt::format("  {}\n", ellipsized(printable(line), kLongestDetail));
  }
  return text;
}

// The cause, and for a hang the first few threads.
std::string findings_in_brief(const std::vector<Finding>& findings, const ViewOptions& view) {
  const Finding& cause = findings.front();
  const std::string where = cause.place.empty() ? "" : "[" + display_text(cause.place, view) + "] ";
  std::string headline = printable(cause.text), body = detail_lines(cause);
  if (!cause.stack.empty()) body = fmt::format("  {}{}\n{}", where, stack_line(cause.stack, view), body);
  if (!cause.thrown_at.empty()) body += fmt::format("  Thrown in {}\n", stack_line(cause.thrown_at, view));
  if (cause.kind == "exit" && cause.stack.empty()) body += last_calls_line(cause.last_calls, view);
  size_t stacks = 0;
  for (const Finding& other : std::span(findings).subspan(1)) {
    if (!cause.stack.empty() || other.is_aside != cause.is_aside ||
        (other.kind != "thread" && other.kind != "deadlock"))
      break;
    if (other.kind == "deadlock") {
      if (!headline.contains("deadlock")) headline += " in a deadlock";
      body += detail_lines(other);
    } else if (++stacks > kMostStacks) {
      body += "  and more threads; see the report\n";
      break;
    } else {
      body += fmt::format("  [{}, {}]\n    {}\n", display_text(other.place, view), printable(other.text),
                          stack_line(other.stack, view));
    }
  }
  return headline + (body.empty() ? "\n" : ":\n") + body;
}

std::string history_in_brief(const History& history) {
  std::string text = "  It is " + history_text(history) + "\n";
  for (const Difference& difference :
       std::span(history.differences).first(std::min<size_t>(history.differences.size(), 3)))
    text += fmt::format("    {}\n", ellipsized(printable(difference.text), 300));
  return text;
}

}  // namespace

std::string explanations_in_brief(const Explanations& explanations, const ViewOptions& view) {
  TestGroups groups;
  for (const Explanation& explanation : explanations.tests)
    if (!explanation.findings.empty() && (explanation.findings.front().kind != "unknown" ||
                                          explanation.test.has_trace() || explanation.test.timed_out))
      groups.add(findings_in_brief(explanation.findings, view) +
                     (explanation.history ? history_in_brief(*explanation.history) : ""),
                 explanation.test);
  groups.add_unlisted(explanations.left_out);
  return groups.lines(kMostTests, "went wrong", [&](const TestGroups::Group& group) {
    return fmt::format("{} {}", names_of(group.tests, view), group.text);
  });
}

}  // namespace xraykit
