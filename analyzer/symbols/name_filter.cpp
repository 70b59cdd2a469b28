#include "symbols/name_filter.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "names/demangle.h"
#include "names/template_family.h"
#include "support/text.h"

namespace xraykit {
namespace {

// Brings a pattern into the spelling of qualified_name(), and keeps "[]" from opening a set.
std::string tidy_pattern(std::string pattern) {
  pattern = without_abi_tags(std::move(pattern));
  while (pattern.contains("> >")) replace_all(pattern, "> >", ">>");
  replace_all(pattern, "[]", "\\[\\]");
  return pattern;
}

// The ways in which people write a function's name.
void add_spellings(const Symbol& symbol, std::vector<std::string>& spellings) {
  std::string name = qualified_name(source_symbol(symbol.name));
  spellings.push_back(name);
  if (name.contains('<')) spellings.push_back(template_family(name, ""));
  const size_t size = name.size();
  replace_all(name, "(anonymous namespace)::", "");
  if (name.size() != size) spellings.insert(spellings.end(), {name, template_family(name, "")});
}

bool any_match(const std::vector<std::string>& patterns, const std::vector<std::string>& names) {
  for (const std::string& pattern : patterns)
    for (const std::string& name : names)
      if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return true;
  return false;
}

}  // namespace

NameFilter::NameFilter(std::vector<std::string> include, std::vector<std::string> exclude)
    : include_(std::move(include)), exclude_(std::move(exclude)) {
  for (auto* patterns : {&include_, &exclude_})
    for (std::string& pattern : *patterns) pattern = tidy_pattern(std::move(pattern));
}

bool NameFilter::keeps(std::span<const Symbol> aliases) const {
  std::vector<std::string> spellings;
  for (const Symbol& alias : aliases) add_spellings(alias, spellings);
  return (include_.empty() || any_match(include_, spellings)) && !any_match(exclude_, spellings);
}

std::vector<NameFilter::Range> NameFilter::excluded_ranges(std::span<const Symbol> by_address) const {
  std::vector<Range> ranges;
  const auto exclude = [&](uint64_t begin, uint64_t end) {
    if (!ranges.empty() && begin <= ranges.back().end)
      ranges.back().end = std::max(ranges.back().end, end);
    else if (begin < end)
      ranges.push_back({begin, end});
  };
  uint64_t kept_until = 0;
  for (auto first = by_address.begin(); first != by_address.end();) {
    const auto last =
        std::find_if(first, by_address.end(), [&](auto& next) { return next.begin != first->begin; });
    const uint64_t end = std::ranges::max_element(first, last, {}, &Symbol::end)->end;
    const bool kept = keeps({first, last});
    if (include_.empty() && !kept) exclude(first->begin, end);
    if (!include_.empty() && kept)
      exclude(std::exchange(kept_until, std::max(kept_until, end)), first->begin);
    first = last;
  }
  if (!include_.empty()) exclude(kept_until, UINT64_MAX);
  return ranges;
}

}  // namespace xraykit
