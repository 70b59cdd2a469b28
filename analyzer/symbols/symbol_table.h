#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "symbols/elf_file.h"

namespace xraykit {

// A function in an ELF symbol table. Its text lives as long as the file.
struct Symbol {
  uint64_t begin = 0;
  uint64_t end = 0;
  const char* name = "";
  const char* unit_name = "";  // For a local symbol, the source file that its object file names.
  uint32_t unit = 0;           // Tells apart object files that name the same source; 0 if not local.
  bool local = false;          // Local to its object file, rather than hidden by the linker.
  bool weak = false;
};

class SymbolTable {
 public:
  // From .symtab or, in a stripped file, .dynsym.
  explicit SymbolTable(const ElfFile& file);

  std::span<const Symbol> all() const { return symbols_; }  // By address.
  // The function that holds `address`, or null. Among aliases the choice depends on their names alone.
  const Symbol* find(uint64_t address) const;
  // The symbols that have the same source_symbol() as `symbol`, itself included, by address.
  std::vector<const Symbol*> namesakes(const Symbol& symbol);

 private:
  std::vector<Symbol> symbols_;
  std::vector<std::pair<size_t, const Symbol*>> by_name_hash_;  // Built when first needed.
};

// Without the suffixes of an optimiser's copies and parts (".isra.0", ".cold").
std::string_view without_clone_suffixes(std::string_view symbol);

// Also without those that keep static functions apart under LTO (".lto_priv.0", ".llvm.123", ".1").
std::string_view source_symbol(std::string_view symbol);

}  // namespace xraykit
