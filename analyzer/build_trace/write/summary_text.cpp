#include <algorithm>

#include "build_trace/write/writers.h"
#include "support/text.h"

namespace xraykit {
namespace {

using File = BuildSummary::File;

constexpr size_t kLongestName = 110;

std::string times(const NameTotal& row) {
  if (row.count <= 1) return "once";
  return fmt::format("{} times, avg {}", human_count(row.count), human_duration(row.total_ns / row.count));
}

class TextWriter {
 public:
  TextWriter(size_t places, bool full_names, Output& out)
      : places_(places), full_names_(full_names), out_(out) {}

  void overview(const BuildSummary& summary) {
    const size_t files = summary.files.size();
    out_.print("{} {} compiled in {}\n", human_count(files), files == 1 ? "file" : "files",
               human_duration(summary.sum(&File::total)));
    if (summary.totals.empty()) return;
    row(summary.sum(&File::frontend), "parsing (frontend)");
    row(summary.sum(&File::backend), "optimising and generating code (backend)");
  }

  void files(std::string_view title, std::vector<File> files, uint64_t File::* time) {
    std::erase_if(files, [&](const File& file) { return file.*time == 0; });
    std::ranges::stable_sort(files, std::greater(), time);
    list(title, files, [&](const File& file) { row(file.*time, printable(file.name)); });
  }

  void steps(std::string_view title, const std::vector<NameTotal>& steps) {
    list(title, steps, [&](const NameTotal& step) { row(step.total_ns, printable(step.name)); });
  }

  void counted(std::string_view title, const std::vector<NameTotal>& rows) {
    list(title, rows, [&](const NameTotal& each) { row(each.total_ns, name(each.name), times(each)); });
  }

  void functions(std::string_view title, const std::vector<BuildSummary::Function>& functions) {
    list(title, functions, [&](const auto& each) { row(each.total, name(each.name), printable(each.file)); });
  }

  void headers(std::string_view title, const std::vector<BuildSummary::Header>& headers) {
    list(title, headers, [&](const BuildSummary::Header& header) {
      row(header.cost.total_ns, printable(header.cost.name), "included " + times(header.cost));
      for (const BuildSummary::Chain& chain : header.chains)
        out_.print("{:>16}x {}\n", human_count(chain.count), route(chain));
      if (header.more_chains != 0)
        out_.print("{:18}and {} more chains\n", "", human_count(header.more_chains));
    });
  }

 private:
  template <typename Item, typename Write>
  void list(std::string_view title, const std::vector<Item>& items, Write write) {
    if (!items.empty()) out_.print("\n{}\n", title);
    std::for_each_n(items.begin(), std::min(items.size(), places_), write);
  }

  void row(uint64_t time, std::string_view text, std::string_view remark = {}) {
    out_.print("{:>10}  {}", human_duration(time), text);
    if (!remark.empty()) out_.print(" ({})", remark);
    out_.write("\n");
  }

  std::string name(std::string_view whole) const {
    return ellipsized(printable(whole), full_names_ ? SIZE_MAX : kLongestName);
  }

  std::string route(const BuildSummary::Chain& chain) const {
    std::string text;
    for (const std::string& header : chain.via)
      text += (text.empty() ? "via " : " > ") +
              printable(full_names_ ? header : header.substr(header.rfind('/') + 1));
    return text.empty() ? "directly" : text;
  }

  size_t places_;
  bool full_names_;
  Output& out_;
};

}  // namespace

void write_build_summary_text(const BuildSummary& summary, size_t places, bool full_names, Output& out) {
  TextWriter text(places, full_names, out);
  text.overview(summary);
  if (!std::ranges::all_of(summary.files, &File::traced))
    text.files("Files that took longest to compile", summary.files, &File::total);
  text.files("Files that took longest to parse", summary.files, &File::frontend);
  text.files("Files that took longest to generate code for", summary.files, &File::backend);
  text.steps("Links and other steps", summary.other_steps);
  text.counted("Templates that took longest to instantiate", summary.templates);
  text.counted("Template families", summary.template_families);
  text.functions("Functions that took longest to compile", summary.functions);
  text.counted("Function families", summary.function_families);
  text.headers("Expensive headers", summary.headers);
  text.counted("LLVM passes", summary.passes);
}

}  // namespace xraykit
