#include "cli/trace_options.h"
#include "names/demangle.h"
#include "read/xray/function_names.h"
#include "read/xray/sled_map.h"
#include "symbols/binary.h"
#include "write/sled_map.h"

namespace xraykit {
namespace {

void name_sleds(const std::filesystem::path& path, bool demangles, std::vector<Sled>& sleds) {
  std::vector<int32_t> ids;
  for (const Sled& sled : sleds) ids.push_back(sled.id);
  Symbolizer symbolizer;
  Notes notes;
  const std::vector<FunctionRef> functions = function_namer(path, symbolizer)(ids, notes);
  for (size_t i = 0; i < sleds.size(); ++i)
    sleds[i].symbol = demangles ? functions[i]->name : mangled_name(*functions[i]);
  print_notes(notes);
}

// The usual case needs only the symbol table, which is many times quicker to read than the debug information.
bool name_by_symbols(const std::filesystem::path& path, bool demangles, std::vector<Sled>& sleds) {
  Notes said_by_name_sleds;
  const Binary binary({path}, said_by_name_sleds);
  for (size_t i = 0; i < sleds.size(); ++i) {
    const bool is_same = i > 0 && sleds[i].id == sleds[i - 1].id;
    const std::string_view symbol = is_same ? "" : binary.symbol_at(sleds[i].function);
    sleds[i].symbol = is_same ? sleds[i - 1].symbol : demangles ? demangle(symbol) : std::string(symbol);
    if (sleds[i].symbol.empty() || (demangles && sleds[i].symbol.starts_with("_Z"))) return false;
  }
  return true;
}

int extract_main(const Arguments& arguments) {
  const std::filesystem::path path = arguments.operands[0];
  SledMap map = read_sled_map(path);
  Output out(output_path(arguments, std::vector{path}));
  if (arguments.flag("symbolize")) {
    if (map.source != SledMap::Source::kLinked ||
        !name_by_symbols(path, wants_demangling(arguments), map.sleds))
      name_sleds(path, wants_demangling(arguments), map.sleds);
  } else if (map.source == SledMap::Source::kObject) {
    for (Sled& sled : map.sleds) sled.symbol.clear();
  }
  write_sled_map(map.sleds, out);
  out.commit();
  return 0;
}

}  // namespace

Command extract_command() {
  return {
      .name = "extract",
      .summary = "Print a binary's XRay instrumentation map as YAML",
      .operands = "FILE",
      .least_operands = 1,
      .most_operands = 1,
      .options = {{"symbolize", {"s"}, "", "Name the functions."},
                  demangle_option(),
                  no_demangle_option(),
                  output_option()},
      .examples = {"xraykit extract prog --symbolize -o prog.map.yaml"},
      .run = extract_main,
  };
}

}  // namespace xraykit
