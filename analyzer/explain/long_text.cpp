#include <fmt/ranges.h>

#include "explain/writers.h"
#include "support/text.h"
#include "support/words.h"
#include "write/stack_text.h"

namespace xraykit {
namespace {

class LongText {
 public:
  LongText(const Explanation& explanation, const ViewOptions& view)
      : explanation_(explanation), view_(view) {}

  std::string write() && {
    const Test& test = explanation_.test;
    constexpr size_t kMostFindings = 40;
    const std::vector<Finding>& findings = explanation_.findings;
    if (findings.empty() || findings.front().is_aside)
      line(0, "{} {}", printable(test.label()),
           test.status == TestStatus::kUnknown ? "has no verdict" : status_name(test.status));
    for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMostFindings)))
      add_finding(finding);
    if (findings.size() > kMostFindings)
      line(0, "And {} more; the JSON has them all.", findings.size() - kMostFindings);
    if (explanation_.history) add_history(*explanation_.history);
    return std::move(text_);
  }

 private:
  template <typename... Values>
  void line(size_t indent, fmt::format_string<Values...> format, Values&&... values) {
    text_ += std::string(indent, ' ') + fmt::format(format, std::forward<Values>(values)...) + '\n';
  }

  void add_finding(const Finding& finding) {
    const bool is_first = text_.empty();
    if (!is_first) text_ += '\n';
    const std::string place = printable(finding.place);
    if (finding.kind == "thread")
      line(0, "In {}: {}", place, printable(finding.text));
    else
      line(0, "{} {}{}",
           is_first                     ? printable(explanation_.test.label())
           : finding.is_aside           ? "Besides, it"
           : finding.kind == "deadlock" ? "It"
                                        : "It also",
           printable(finding.text), place.empty() ? "" : ", in " + place);
    for (const std::string& detail : finding.details)
      for (const std::string& part : split_words(detail, "\n")) line(2, "{}", printable(part));
    add_stack(finding.stack_is_recorded ? "Open calls" : "Stack", finding.stack);
    add_stack("Thrown in", finding.thrown_at);
    add_last_calls(finding);
  }

  void add_stack(std::string_view title, const Stack& stack) {
    constexpr size_t kShownAtEachEnd = 40, kShortestFoldedRun = 4;
    if (stack.empty()) return;
    line(2, "{}, innermost first:", title);
    const std::vector<FrameRun> runs = without_recursion(stack);
    for (size_t index = 0; index < runs.size(); ++index) {
      if (index == kShownAtEachEnd && runs.size() > 2 * kShownAtEachEnd) {
        index = runs.size() - kShownAtEachEnd;
        line(4, "... {} frames", human_count(runs[index].level - runs[kShownAtEachEnd].level));
      }
      add_frame(runs[index]);
      size_t end = index;
      while (end < runs.size() && runs[end].frame.is_library) ++end;
      // Of a long run in libraries, the first and the last say enough.
      if (view_.unfold || end - index <= kShortestFoldedRun) continue;
      line(4, "     ... {} more in libraries", end - index - 2);
      index = end - 2;
    }
  }

  void add_frame(const FrameRun& run) {
    const StackFrame& frame = run.frame;
    const std::string place = frame_place(frame, view_);
    line(4, "#{:<3} {}{}{}{}", run.level, frame_name(frame, view_),
         place.empty() ? "" : (frame.file.empty() ? "  in " : "  at ") + place,
         frame.is_inlined ? "  (inlined)" : "",
         run.times > 1 ? "  (" + human_count(run.times) + " times)" : "");
    if (const auto file = explanation_.sources.find(frame.file);
        file != explanation_.sources.end() && !frame.is_first_line)
      if (const auto source = file->second.find(frame.line); source != file->second.end())
        line(11, "| {}",
             source->second.substr(std::min(source->second.find_first_not_of(' '), source->second.size())));
  }

  void add_last_calls(const Finding& finding) {
    const LastCalls& calls = finding.last_calls;
    const size_t most = view_.unfold       ? SIZE_MAX
                        : finding.is_aside ? 5
                                           : 30,
                 shown = std::min(calls.size(), most);
    if (shown == 0) return;
    line(2, "Last calls, oldest first{}:",
         shown < calls.size() ? fmt::format(" (--unfold shows {} more)", calls.size() - shown) : "");
    for (const RepeatedCalls& repeat : std::span(calls).last(shown))
      line(4, "{}", repeat_text(repeat, view_));
  }

  void add_history(const History& history) {
    line(0, "\nIt is {}", history_text(history));
    size_t number = 0;
    for (const Difference& difference : history.differences)
      line(2, "{}. {}  [{}]", ++number, printable(difference.text), support_text(difference, history));
  }

  const Explanation& explanation_;
  const ViewOptions& view_;
  std::string text_;
};

std::string closing_line(const Explanations& explanations) {
  if (explanations.tests.empty()) return "No test failed.\n";
  return explanations.left_out == 0
             ? ""
             : fmt::format("\nAnd {} went wrong.\n", counted(explanations.left_out, "more test"));
}

}  // namespace

std::string history_text(const History& history) {
  if (history.passing == 0)
    return "flaky: it both passed and failed within one process, so the two cannot be compared.";
  const std::string counts = fmt::format("{}: it failed in {} of {} runs.", history.word(), history.failing,
                                         history.failing + history.passing);
  if (history.differences.empty()) return counts + " Nothing that was recorded tells those from the others.";
  // With n and m runs, one order in (n + m choose n) separates them by chance.
  const bool are_few = history.compared_failing * history.compared_passing < 8;
  return counts + (are_few ? " With so few, some of this may be chance." : "") + " The failing runs:";
}

std::string support_text(const Difference& difference, const History& history) {
  return fmt::format("{} of {} failing, {} of {} passing", difference.in_failing, history.compared_failing,
                     difference.in_passing, history.compared_passing);
}

std::string explanations_text(const Explanations& explanations, const ViewOptions& view) {
  std::vector<std::string> parts;
  for (const Explanation& explanation : explanations.tests)
    parts.push_back(LongText(explanation, view).write());
  return fmt::format("{}{}", fmt::join(parts, "\n" + std::string(72, '-') + "\n"),
                     closing_line(explanations));
}

std::string explanations_markdown(const Explanations& explanations, const ViewOptions& view) {
  std::string text = "## Failed tests\n\n";
  for (const Explanation& explanation : explanations.tests) {
    const std::string body = LongText(explanation, view).write();
    // Nothing is markup inside <pre>, as long as no blank line ends the block of HTML before it begins.
    text += fmt::format("<details{}><summary><code>{}</code></summary>\n\n<pre>{}</pre>\n</details>\n\n",
                        &explanation == explanations.tests.data() ? " open" : "",
                        html_text(body.substr(0, body.find('\n'))), html_text(body));
  }
  return text + closing_line(explanations);
}

}  // namespace xraykit
