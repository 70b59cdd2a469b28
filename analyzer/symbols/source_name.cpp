#include "symbols/source_name.h"

#include <dwarf.h>

#include <vector>

namespace xraykit {
namespace {

// The definition of a member stands outside its class, and refers to the declaration inside.
Dwarf_Die declaration_of(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  for (const unsigned link : {DW_AT_abstract_origin, DW_AT_specification})
    if (Dwarf_Die target; dwarf_formref_die(dwarf_attr(&entry, link, &attribute), &target) != nullptr)
      entry = target;
  return entry;
}

// Entries lie in the order of a walk of the tree, so the last child that is not past `entry` holds it.
std::vector<Dwarf_Die> scopes_around(Dwarf_Die& entry) {
  std::vector<Dwarf_Die> scopes;
  Dwarf_Die scope, next;
  if (dwarf_diecu(&entry, &scope, nullptr, nullptr) == nullptr) return {};
  while (dwarf_child(&scope, &scope) == 0) {
    while (dwarf_siblingof(&scope, &next) == 0 && next.addr <= entry.addr) scope = next;
    if (scope.addr == entry.addr) return scopes;
    scopes.push_back(scope);
  }
  return {};
}

}  // namespace

std::string source_name(Dwarf_Die function) {
  function = declaration_of(function);
  if (dwarf_diename(&function) == nullptr) return {};
  std::string name;
  for (Dwarf_Die& scope : scopes_around(function)) {
    const int tag = dwarf_tag(&scope);
    const char* own = dwarf_diename(&scope);
    if (tag == DW_TAG_subprogram)
      name = own != nullptr ? source_name(scope) + "(...)::" : "";
    else if (tag != DW_TAG_lexical_block)
      name += std::string(own != nullptr            ? own
                          : tag == DW_TAG_namespace ? "(anonymous namespace)"
                                                    : "'unnamed'") +
              "::";
  }
  return name + dwarf_diename(&function);
}

}  // namespace xraykit
