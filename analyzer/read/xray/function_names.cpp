#include "read/xray/function_names.h"

#include <algorithm>
#include <optional>

#include "formats/xray_log.h"
#include "names/demangle.h"
#include "read/xray/shared_objects.h"
#include "read/xray/sled_map.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
using formats::xray::kObjectShift;

// A map with one sled for each function, in order of id.
SledMap by_function(SledMap map) {
  const auto rank = [](const Sled& sled) { return std::pair(sled.id, sled.symbol.empty()); };
  if (!std::ranges::is_sorted(map.sleds, {}, rank)) std::ranges::stable_sort(map.sleds, {}, rank);
  const auto same_function = [](const Sled& a, const Sled& b) { return a.id == b.id; };
  map.sleds.erase(std::unique(map.sleds.begin(), map.sleds.end(), same_function), map.sleds.end());
  return map;
}

FunctionRef with_id(Function function, int32_t id) {
  function.xray_id = id;
  return std::make_shared<Function>(std::move(function));
}

// Functions can share an address, in an object file, so the id stays the identity.
FunctionRef by_address(const Function& by_id, uint64_t address) {
  return with_id({.symbol = by_id.symbol, .name = fmt::format("@({:x})", address)}, by_id.xray_id);
}

class FunctionNames {
 public:
  FunctionNames(Companion companion, Symbolizer& symbolizer)
      : companion_(std::move(companion)), symbolizer_(&symbolizer) {}

  // A companion's build id still holds: the user has only said where the file is now.
  void use_map(uint32_t object, const fs::path& path) {
    companion_.modules[object].path = path;
    if (!companion_.context.known || !is_elf(path)) maps_[object] = by_function(read_sled_map(path));
  }

  std::vector<FunctionRef> operator()(std::span<const int32_t> ids, Notes& notes) {
    std::vector<FunctionRef> functions = name_by_id(ids, notes);
    std::map<uint32_t, Lookups> lookups;  // By object.
    for (FunctionRef& function : functions) locate(function, lookups, notes);
    for (const auto& [object, wanted] : lookups) resolve(companion_.modules.at(object), wanted, notes);
    return functions;
  }

 private:
  struct Lookups {
    std::vector<uint64_t> addresses;
    std::vector<FunctionRef*> functions;
  };

  // Names the function, or finds the address that will.
  void locate(FunctionRef& function, std::map<uint32_t, Lookups>& lookups, Notes& notes) {
    const int32_t id = function->xray_id;
    const auto look_up = [&](uint32_t object, uint64_t address) {
      lookups[object].addresses.push_back(address);
      lookups[object].functions.push_back(&function);
    };
    if (const auto span = companion_.spans.find(id); span != companion_.spans.end()) {
      function = with_id(*span->second, id);
    } else if (const auto known = companion_.addresses.find(id); known != companion_.addresses.end()) {
      if (companion_.modules.contains(known->second.object))
        look_up(known->second.object, known->second.address);
    } else if (const auto [object, sled] = find_sled(id, notes); sled != nullptr) {
      if (!sled->symbol.empty())
        function = with_id({.symbol = sled->symbol, .name = demangle(sled->symbol)}, id);
      else if (maps_.at(object).source != SledMap::Source::kLinked)
        function = by_address(*function, sled->function);
      else
        look_up(object, sled->function);
    } else if (const auto module = companion_.modules.find(object);
               companion_.context.known && module != companion_.modules.end()) {
      // Other programs' logs may join this one, and their ids mean other functions.
      const std::string name = module->second.path.filename().native() + function->name;
      function = with_id({.symbol = name, .name = name}, id);
    }
  }

  std::pair<uint32_t, const Sled*> find_sled(int32_t id, Notes& notes) {
    const auto find = [&](uint32_t object, int32_t number) -> const Sled* {
      const std::vector<Sled>& sleds = map_of(object, notes).sleds;
      const auto sled = std::ranges::lower_bound(sleds, number, {}, &Sled::id);
      return sled != sleds.end() && sled->id == number ? &*sled : nullptr;
    };
    const uint32_t object = static_cast<uint32_t>(id) >> kObjectShift;
    // A map in YAML may list ids of any size.
    if (const auto main = maps_.find(0); main != maps_.end() && main->second.source == SledMap::Source::kYaml)
      if (const Sled* sled = find(0, id)) return {0, sled};
    if (object != 0 && !companion_.context.known) find_libraries(object, notes);
    return {object, find(object, id & ((1 << kObjectShift) - 1))};
  }

  void find_libraries(uint32_t object, Notes& notes) {
    const auto main = maps_.find(0);
    if (main == maps_.end() || main->second.sleds.empty() || main->second.source != SledMap::Source::kLinked)
      return;
    if (!std::exchange(searched_for_libraries_, true)) add_linked_libraries(notes);
    if (!companion_.modules.contains(object))
      notes.add({"unknown_object",
                 "some functions lie in a library that the log does not name; add an --instr_map for each "
                 "library that the program opens, in the order in which it opens them"});
  }

  // Linked libraries register first. Those that the user named, and that are not among them, follow.
  void add_linked_libraries(Notes& notes) {
    std::vector<fs::path> named, libraries = linked_xray_libraries(companion_.modules.at(0).path);
    for (const auto& [object, module] : companion_.modules)
      if (object != 0) named.push_back(fs::canonical(module.path));
    const auto is_named = [&](const fs::path& library) {
      return std::ranges::any_of(named,
                                 [&](const fs::path& path) { return path.filename() == library.filename(); });
    };
    if (std::ranges::all_of(libraries, is_named)) return;
    for (const fs::path& library : named)
      if (!std::ranges::contains(libraries, library)) libraries.push_back(library);
    for (uint32_t object = 1; object <= libraries.size(); ++object) {
      use_map(object, libraries[object - 1]);
      notes.add(
          {"assumed_object", fmt::format("the log does not name its libraries; object {} is taken to be '{}'",
                                         object, libraries[object - 1].native())});
    }
  }

  // Empty if the module is unknown, gone or relinked.
  const SledMap& map_of(uint32_t object, Notes& notes) {
    const auto [map, added] = maps_.try_emplace(object);
    const auto module = companion_.modules.find(object);
    if (!added || module == companion_.modules.end()) return map->second;
    try {
      const ElfFile file(module->second.path);
      if (module->second.build_id.empty() || file.build_id() == module->second.build_id)
        return map->second = by_function(read_elf_sleds(file));
      notes.add({"build_id_mismatch",
                 fmt::format("'{}' was relinked after the run, so its functions are shown by id; run again",
                             module->second.path.native())});
    } catch (const Error& error) {
      notes.add({"missing_module", fmt::format("{}, so its functions are shown by id", error.what())});
    }
    return map->second;
  }

  void resolve(const ModuleId& module, const Lookups& wanted, Notes& notes) {
    Notes ignored;  // llvm-xray's "@(address)" speaks for itself.
    const bool ours = companion_.context.known;
    const std::vector<FunctionRef> found =
        symbolizer_->resolve(module, wanted.addresses, ours ? notes : ignored);
    for (size_t i = 0; i < found.size(); ++i) {
      FunctionRef& function = *wanted.functions[i];
      function = !ours && is_unnamed(*found[i]) ? by_address(*function, wanted.addresses[i])
                                                : with_id(*found[i], function->xray_id);
    }
  }

  Companion companion_;
  Symbolizer* symbolizer_;
  std::map<uint32_t, SledMap> maps_;  // By object.
  bool searched_for_libraries_ = false;
};

}  // namespace

FunctionNamer function_namer(Companion companion, const std::vector<fs::path>& maps, Symbolizer& symbolizer) {
  FunctionNames names(std::move(companion), symbolizer);
  std::optional<fs::path> executable;
  uint32_t libraries = 0;
  for (const fs::path& map : maps) {
    if (map.empty()) continue;
    if (registers_with_xray(map))
      names.use_map(++libraries, map);
    else
      executable = map;
  }
  if (executable) names.use_map(0, *executable);
  return names;
}

FunctionNamer function_namer(const fs::path& map, Symbolizer& symbolizer) {
  FunctionNames names({}, symbolizer);
  names.use_map(0, map);
  return names;
}

}  // namespace xraykit
