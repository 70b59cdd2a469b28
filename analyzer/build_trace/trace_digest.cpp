#include "build_trace/trace_digest.h"

#include <algorithm>

#include "names/template_family.h"

namespace xraykit {
namespace {

using Names = std::initializer_list<std::string_view>;

// Visits the spans that have one of `names`.
template <typename Visit>
void for_each_span(const TraceFile& trace, Names names, Visit visit) {
  std::vector<char> wanted(trace.names.size() + 1);
  for (const std::string_view name : names) wanted[trace.name_id(name)] = true;
  for (size_t index = 0; index < trace.spans.size(); ++index)
    if (wanted[trace.spans[index].name]) visit(index);
}

std::vector<Interval> nested_spans(const TraceFile& trace, Names names) {
  std::vector<Interval> intervals;
  for_each_span(trace, names, [&](size_t index) { intervals.push_back(trace.interval(index)); });
  nest(intervals);
  return intervals;
}

// The time and number of such spans by their detail.
tsl::robin_map<std::string_view, NameTotal> sum_by_detail(const TraceFile& trace, Names names) {
  tsl::robin_map<std::string_view, NameTotal> sums;
  for_each_span(trace, names, [&](size_t index) {
    const TraceFile::Event& span = trace.spans[index];
    if (span.detail_size == 0) return;
    NameTotal& sum = sums[trace.detail(span)];
    ++sum.count;
    sum.total_ns += static_cast<uint64_t>(span.end - span.start);
  });
  return sums;
}

// The optimiser names a span after its pass. Those that only run other passes would count their time twice.
bool is_optimiser_pass(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return name.ends_with("Pass") && name != "RunPass" && !name.ends_with("AnalysisPass") &&
         !name.ends_with("WrapperPass") && !name.ends_with("RepeatedPass");
}

}  // namespace

TraceDigest::TraceDigest(const TraceFile& trace) {
  add_totals(trace);
  add_passes(trace);
  add_templates(trace);
  add_functions(trace);
  for (const Interval& header : nested_spans(trace, {"Source"}))
    includes.push_back({trace.detail(trace.spans[header.item]), header.depth, header.length()});
}

uint64_t TraceDigest::time_in(std::string_view name) const {
  const auto row = std::ranges::find(totals, name, &NameTotal::name);
  return row != totals.end() ? row->total_ns : 0;
}

// Clang's rows include the spans that were too short to list. A name without one is added up the same way.
void TraceDigest::add_totals(const TraceFile& trace) {
  totals = trace.totals;
  std::vector<std::string_view> stated;
  for (const NameTotal& row : trace.totals) stated.emplace_back(row.name);
  std::ranges::sort(stated);
  std::vector<char> lacks_row;
  for (const std::string& name : trace.names) lacks_row.push_back(!std::ranges::binary_search(stated, name));
  std::map<uint32_t, std::vector<Interval>> by_name;
  for (size_t index = 0; index < trace.spans.size(); ++index)
    if (lacks_row[trace.spans[index].name]) by_name[trace.spans[index].name].push_back(trace.interval(index));
  for (auto& [name, intervals] : by_name) {
    nest(intervals);
    std::erase_if(intervals, [](const Interval& each) { return each.depth != 0; });
    NameTotal& row = totals.emplace_back(NameTotal{trace.names[name], intervals.size()});
    for (const Interval& outermost : intervals) row.total_ns += outermost.length();
  }
}

void TraceDigest::add_passes(const TraceFile& trace) {
  for (const NameTotal& row : totals)
    if (is_optimiser_pass(row.name)) passes.push_back(row);
  // The code generator names its passes in the detail, so they have no rows of their own.
  for (const auto& [name, sum] : sum_by_detail(trace, {"RunPass"}))
    passes.push_back({std::string(name), sum.count, sum.total_ns});
}

void TraceDigest::add_templates(const TraceFile& trace) {
  const std::vector<Interval> intervals = nested_spans(trace, {"InstantiateClass", "InstantiateFunction"});
  std::vector<size_t> edges = {0};
  for (const Interval& interval : intervals) {
    templates.emplace_back(trace.detail(trace.spans[interval.item]), interval.length());
    append_template_family(families_, templates.back().name);
    edges.push_back(families_.size());
  }
  std::vector<uint64_t> enclosing;
  tsl::robin_map<uint64_t, uint32_t> open_by_family;
  for (size_t i = 0; i < intervals.size(); ++i) {
    const Interval& interval = intervals[i];
    Ranking::Item& family = template_families.emplace_back(
        std::string_view(families_).substr(edges[i], edges[i + 1] - edges[i]), interval.length());
    for (; enclosing.size() > interval.depth; enclosing.pop_back()) --open_by_family[enclosing.back()];
    if (open_by_family[family.hash]++ != 0) family.time = 0;
    enclosing.push_back(family.hash);
  }
}

// OptFunction is code generation alone; the optimiser's work on a function is its pass manager's span.
void TraceDigest::add_functions(const TraceFile& trace) {
  for (const auto& [symbol, sum] :
       sum_by_detail(trace, {"OptFunction", "PassManager<Function>", "PassManager<llvm::Function>"}))
    functions.emplace_back(symbol, sum.total_ns);
}

}  // namespace xraykit
