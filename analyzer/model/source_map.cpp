#include "model/source_map.h"

namespace xraykit {

SourceMap::Definition& SourceMap::Definition::operator+=(const Definition& other) {
  // With several names, what calls them cannot be looked up by one.
  if (hosts.empty()) name = other.name;
  if (name != other.name) name.clear();
  hosts.insert_range(other.hosts);
  is_untraced |= other.is_untraced;
  is_optimised |= other.is_optimised;
  is_inlined |= other.is_inlined;
  has_static_variable |= other.has_static_variable;
  return *this;
}

SourceMap& SourceMap::operator+=(const SourceMap& other) {
  unsure.insert_range(other.unsure);
  has_lto |= other.has_lto;
  for (const auto& [module, files] : other.files_by_module) files_by_module[module].insert_range(files);
  for (const auto& [file, lines] : other.definitions)
    for (const auto& [line, definition] : lines) definitions[file][line] += definition;
  return *this;
}

}  // namespace xraykit
