#include <fmt/format.h>

#include <cmath>

#include "diff/write/writers.h"
#include "support/text.h"

namespace xraykit {
namespace {

using Cells = std::vector<std::string>;

std::string growth_of(const Figure& figure) {
  if (figure.after == figure.before) return "same";
  if (figure.before == 0) return "new";
  const double ratio = static_cast<double>(figure.after) / static_cast<double>(figure.before);
  if (ratio >= 10) return human_count((figure.after + figure.before / 2) / figure.before) + "x";
  return fmt::format("{:+.{}f}%", (ratio - 1) * 100, ratio > 0.9 && ratio < 1.1 ? 1 : 0);
}

std::string both_of(const Figure& figure, Measure measure) {
  const auto show = measure == Measure::kCalls ? human_count : human_duration;
  return figure.before == figure.after ? show(figure.after)
                                       : fmt::format("{} to {}", show(figure.before), show(figure.after));
}

std::string in_words(const Figure& figure, Measure measure) {
  return fmt::format("{} ({})", both_of(figure, measure), growth_of(figure));
}

// Lays a comparison out as tables, which text and Markdown then draw.
class Layout {
 public:
  Layout(const Comparison& comparison, const ViewOptions& view, size_t rows)
      : comparison_(comparison), view_(view), most_rows_(rows) {}

  std::string headline() const {
    const Change& whole = comparison_.whole;
    std::string line = counted(comparison_.tests.size(), "test") + " compared";
    if (comparison_.baselines > 1) line += fmt::format(" with {} baselines", comparison_.baselines);
    if (!comparison_.uncompared.empty())
      line += fmt::format(", {} not", human_count(comparison_.uncompared.size()));
    if (comparison_.tests.empty()) return line;
    return fmt::format("{}; calls {}, net time {}", line, in_words(whole.calls, Measure::kCalls),
                       in_words(whole.time, Measure::kTime));
  }

  // Empty where there is no gate.
  std::string verdict() const {
    if (!comparison_.gate.is_set()) return "";
    const bool is_scaled = comparison_.gate.cpu && std::abs(comparison_.machine_factor - 1) >= 0.1;
    return fmt::format(
        "Gate {} ({}).{}\n", comparison_.breaches.empty() ? "passed" : "FAILED", comparison_.gate.limits(),
        is_scaled
            ? fmt::format(
                  " Most functions took {:.2f} times their old CPU time, which is put down to the machine.",
                  comparison_.machine_factor)
            : "");
  }

  Table functions(bool worse) const {
    Table table = {
        fmt::format("Functions that are {}", worse ? "slower or called more" : "faster or called less"),
        {"Calls", "Change", "Net self time", "Change", "Function", "Where"},
        4};
    add_changes(table, comparison_.functions, worse, [&](const FunctionChange& change) {
      return Cells{display_name(*change.function, view_), whereabouts(change)};
    });
    return table;
  }

  Table tests(bool worse) const {
    Table table = {
        fmt::format("Tests that {}", worse ? "are slower or call more" : "are faster or call less"),
        {"Calls", "Change", "Net time", "Change", "Test", "Mostly in"},
        4};
    add_changes(table, comparison_.tests, worse, [&](const TestChange& change) {
      return Cells{display_text(change.name, view_),
                   change.culprit ? display_name(*change.culprit, view_) : ""};
    });
    return table;
  }

  Table breaches() const {
    Table table = {"Past the limit", {"Measure", "Figure", "Change", "Test", "Function"}, 3};
    for (const Breach& breach : comparison_.breaches)
      add(table, [&] {
        return Cells{breach.measure == Measure::kCalls ? "calls"
                     : breach.measure == Measure::kCpu ? "cpu"
                                                       : "time",
                     both_of(breach.figure, breach.measure), growth_of(breach.figure),
                     breach.test.empty() ? "(all tests)" : display_text(breach.test, view_),
                     breach.function ? display_name(*breach.function, view_) : "(the whole test)"};
      });
    return table;
  }

  Table unsteady() const {
    Table table = {
        "Unsteady counts, which are held to their range", {"In the baselines", "Now", "Test", "Function"}, 2};
    for (const Unsteady& row : comparison_.unsteady)
      add(table, [&] {
        return Cells{both_of({row.calls.least, row.calls.most}, Measure::kCalls),
                     human_count(row.calls.after), display_text(row.test, view_),
                     display_name(*row.function, view_) +
                         (row.others != 0 ? fmt::format(" and {} more", human_count(row.others)) : "")};
      });
    return table;
  }

  Table uncompared() const {
    Table table = {"Tests not compared", {"Test", "Why"}};
    for (const UncomparedTest& test : comparison_.uncompared)
      add(table, [&] { return Cells{display_text(test.name, view_), test.reason}; });
    return table;
  }

  std::string all(std::string (Table::*draw)() const) const {
    std::string text;
    for (const Table& table :
         {breaches(), functions(true), tests(true), functions(false), tests(false), unsteady(), uncompared()})
      if (!table.rows.empty()) text += "\n" + (table.*draw)();
    return text;
  }

 private:
  template <typename MakeRow>
  void add(Table& table, MakeRow make_row) const {
    if (table.rows.size() < most_rows_)
      table.rows.push_back(make_row());
    else
      ++table.left_out;
  }

  template <typename Row, typename NamesOf>
  void add_changes(Table& table, const std::vector<Row>& worst_first, bool worse, NamesOf names_of) const {
    for (size_t rank = 0; rank < worst_first.size(); ++rank) {
      const Row& change = worst_first[worse ? rank : worst_first.size() - 1 - rank];
      if (change.weight(comparison_.gate.floor) * (worse ? 1 : -1) <= 0) return;
      add(table, [&] {
        Cells cells = names_of(change);
        cells.insert(cells.begin(), {both_of(change.calls, Measure::kCalls), growth_of(change.calls),
                                     both_of(change.time, Measure::kTime), growth_of(change.time)});
        return cells;
      });
    }
  }

  std::string whereabouts(const FunctionChange& change) const {
    std::string text = display_location(*change.function, view_);
    const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + part; };
    if (change.source) add("more from " + display_name(*change.source, view_));
    if (change.library_calls.real_growth() != 0)
      add("library calls " + both_of(change.library_calls, Measure::kCalls));
    return text;
  }

  const Comparison& comparison_;
  ViewOptions view_;
  size_t most_rows_;
};

}  // namespace

std::string diff_text(const Comparison& comparison, const ViewOptions& view, size_t rows) {
  const Layout layout(comparison, view, rows);
  const std::string verdict = layout.verdict();
  return layout.headline() + "\n" + layout.all(&Table::text) + (verdict.empty() ? "" : "\n" + verdict);
}

std::string diff_markdown(const Comparison& comparison, const ViewOptions& view, size_t rows) {
  const Layout layout(comparison, view, rows);
  return fmt::format("## xraykit diff\n\n{}.\n{}{}", layout.headline(), layout.verdict(),
                     layout.all(&Table::markdown));
}

std::string diff_in_brief(const Comparison& comparison, const ViewOptions& view) {
  constexpr size_t kRows = 3;
  const Layout layout(comparison, view, kRows);
  Table breaches = layout.breaches();
  breaches.headings.clear();
  return fmt::format("Since the baseline: {}\n{}{}{}", layout.headline(), breaches.text(),
                     layout.functions(true).text(), layout.verdict());
}

}  // namespace xraykit
