#pragma once

#include <optional>

#include "symbols/line_table.h"
#include "symbols/symbol_table.h"
#include "symbols/symbolizer.h"

namespace xraykit {

// One module's symbols and lines, from its own file or a separate debug file. For one thread at a time.
class Binary {
 public:
  // Whatever keeps its functions from being named goes into `notes`.
  Binary(const ModuleId& module, Notes& notes);

  bool is_open() const { return file_.has_value(); }
  std::span<const Symbol> symbols() const { return symbols_ ? symbols_->all() : std::span<const Symbol>(); }

  // The source function whose code holds `address`: all but its `name`, and `file` as it was compiled.
  std::optional<Function> describe(uint64_t address);
  // For one that describe() has found, and whose symbol cannot be demangled. Empty without DWARF.
  std::string source_name_at(uint64_t address);
  // The line of that function's own file for the code at `address`, or zero.
  uint32_t line_at(uint64_t address);

  // For any address. Empty if no symbol holds it.
  std::string_view symbol_at(uint64_t address) const;
  std::vector<SourceFrame> frames_at(uint64_t address);

  // Whether the function that starts there is seen to be instrumented. Only x86-64 code is understood.
  bool has_entry_hook(uint64_t start) const;

  // Null if there is none.
  const ElfFile* file() const { return file_ ? &*file_ : nullptr; }
  ModuleBuild build();

 private:
  SourceLocation locate(const Symbol& symbol);
  const Symbol& original_of(const Symbol& symbol);
  bool has_internal_linkage(const Symbol& symbol);
  size_t earlier_twins(const Symbol& symbol);

  std::optional<ElfFile> file_;
  std::optional<SymbolTable> symbols_;
  std::optional<LineTable> lines_;
};

}  // namespace xraykit
