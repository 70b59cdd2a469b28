#include <endian.h>

#include "cli/trace_options.h"
#include "support/output.h"
#include "symbols/binary.h"
#include "symbols/name_filter.h"

namespace xraykit {
namespace {

std::vector<std::string> values(const Arguments& arguments, std::string_view name) {
  std::vector<std::string> all;
  for (const Arguments::Given& given : arguments.all(name)) all.push_back(given.value);
  return all;
}

// Writes the link-time address ranges to leave out, as pairs of little-endian u64: begin, end.
int filter_functions_main(const Arguments& arguments) {
  Notes notes;
  const Binary binary({.path = arguments.operands.front()}, notes);
  print_notes(notes);
  if (!binary.is_open()) return 1;
  const NameFilter filter(values(arguments, "include"), values(arguments, "exclude"));
  Output out("-");
  for (const auto [begin, end] : filter.excluded_ranges(binary.symbols())) {
    const uint64_t pair[] = {htole64(begin), htole64(end)};
    out.write({reinterpret_cast<const char*>(pair), sizeof pair});
  }
  out.commit();
  return 0;
}

}  // namespace

Command filter_functions_command() {
  return {
      .name = "filter-functions",
      .operands = "MODULE",
      .least_operands = 1,
      .most_operands = 1,
      .options = {{"include", {}, "GLOB", "Keep only the functions that match."},
                  {"exclude", {}, "GLOB", "Leave out the functions that match."}},
      .run = filter_functions_main,
  };
}

}  // namespace xraykit
