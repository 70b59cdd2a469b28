#include "symbols/source_index.h"

#include <dwarf.h>

#include <unordered_map>

#include "symbols/binary.h"
#include "symbols/elf_lookups.h"

namespace xraykit {
namespace {

bool is_set(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  bool flag = false;
  return dwarf_formflag(dwarf_attr_integrate(&entry, name, &attribute), &flag) == 0 && flag;
}

bool is_static_variable(Dwarf_Die& entry) {
  Dwarf_Attribute attribute;
  Dwarf_Block place;
  const char* name = dwarf_diename(&entry);
  return dwarf_formblock(dwarf_attr(&entry, DW_AT_location, &attribute), &place) == 0 && place.length != 0 &&
         (place.data[0] == DW_OP_addr || place.data[0] == DW_OP_addrx) && name != nullptr &&
         !std::string_view(name).starts_with("__");
}

class Indexer {
 public:
  Indexer(Binary& binary, const RepositoryName& name_of, std::set<std::string>& files, SourceMap& map)
      : binary_(binary), name_of_(name_of), files_(files), map_(map) {}

  void add_unit(Dwarf_Die& unit, Dwarf_Die& whole) {
    Dwarf_Attribute attribute;
    const char* producer = dwarf_formstring(dwarf_attr(&whole, DW_AT_producer, &attribute));
    const UnitOptions options = unit_options(producer != nullptr ? producer : "");
    is_optimised_ = options.may_be_optimised;
    map_.has_lto |= options.links_together;
    Dwarf_Files* files = nullptr;
    size_t count = 0;
    if (dwarf_getsrcfiles(&unit, &files, &count) != 0) return;
    for (size_t index = 0; index < count; ++index)
      if (const std::string& file = name_in(unit, dwarf_filesrc(files, index, nullptr, nullptr));
          !file.empty())
        files_.insert(file);
    unit_ = &unit;
    add_children(whole, nullptr);
  }

 private:
  // The function that holds some code.
  struct Host {
    std::string symbol;
    bool has_hooks = false;
    SourceMap::Definition* innermost = nullptr;
  };

  const std::string& name_in(Dwarf_Die& unit, const char* path) {
    const auto [entry, added] = names_.try_emplace(path);
    if (added && path != nullptr) entry->second = name_of_(location_in(unit, path, 0, 0).file);
    return entry->second;
  }

  SourceMap::Definition* add_definition(Dwarf_Die& entry, const Host& host, bool is_inlined) {
    const std::string& file = name_in(*unit_, file_of(entry, DW_AT_decl_file));
    int line = 0;
    const char* spelt = file.empty() ? nullptr : dwarf_diename(&entry);
    if (spelt == nullptr || dwarf_decl_line(&entry, &line) != 0) return nullptr;
    const std::string_view name = spelt;
    // What the compiler writes by itself has the line of a class or a variable. A lambda's body is no such
    // thing.
    if (is_set(entry, DW_AT_artificial) && !name.starts_with("operator()")) return nullptr;
    if (name.starts_with("__cxx_global_") || name.starts_with("_GLOBAL__")) return nullptr;
    return &(map_.definitions[file][static_cast<uint32_t>(line)] +=
             {std::string(name.starts_with("operator") ? "" : name.substr(0, name.find('<'))),
              {host.symbol},
              !host.has_hooks,
              is_optimised_,
              is_inlined});
  }

  void add_function(Dwarf_Die& entry) {
    Dwarf_Addr base = 0, start = 0, end = 0;
    // A function's cold part may come first, and discarded code lies at 0 or 1.
    Host host;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0 && !host.has_hooks;)
      if (start > 1) host = {std::string(binary_.symbol_at(start)), binary_.has_entry_hook(start)};
    // The others are declarations, or what inlined copies refer to. Those can hold local classes.
    if (host.symbol.empty()) return add_children(entry, nullptr);
    host.innermost = add_definition(entry, host, false);
    add_children(entry, &host);
  }

  void add_children(Dwarf_Die entry, const Host* host) {
    for (bool more = dwarf_child(&entry, &entry) == 0; more; more = dwarf_siblingof(&entry, &entry) == 0) {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_declaration) == 0) {
        add_function(entry);
      } else if (tag == DW_TAG_inlined_subroutine && host != nullptr) {
        Host inner = *host;
        inner.innermost = add_definition(entry, *host, true);
        add_children(entry, &inner);
      } else if (tag == DW_TAG_variable && host != nullptr && host->innermost != nullptr) {
        host->innermost->has_static_variable |= is_static_variable(entry);
      } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || tag == DW_TAG_class_type ||
                 tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_module) {
        add_children(entry, host);
      }
    }
  }

  Binary& binary_;
  const RepositoryName& name_of_;
  std::set<std::string>& files_;
  SourceMap& map_;
  Dwarf_Die* unit_ = nullptr;
  bool is_optimised_ = false;
  std::unordered_map<const char*, std::string> names_;  // libdw keeps each file's name in one place.
};

}  // namespace

SourceMap index_sources(const ModuleId& module, const RepositoryName& name_of) {
  Notes said_when_it_was_read;
  Binary binary(module, said_when_it_was_read);
  SourceMap map;
  Indexer indexer(binary, name_of, map.files_by_module[module_name(module.path.filename())], map);
  if (binary.is_open())
    LineTable(*binary.file()).for_each_unit([&](Dwarf_Die& unit, Dwarf_Die& whole) {
      indexer.add_unit(unit, whole);
    });
  return map;
}

}  // namespace xraykit
