#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/function.h"
#include "model/incident.h"
#include "model/module_build.h"
#include "model/notes.h"

namespace xraykit {

// An executable or shared library, as a recording names it.
struct ModuleId {
  std::filesystem::path path;
  std::string build_id;       // Lower-case hex. Empty if the module had none, or to accept whatever is there.
  bool may_be_newer = false;  // It had none, and the file has been written since the process ended.
};

// For a module that a process ran, and was last active at that moment of the wall clock.
ModuleId module_as_run(std::filesystem::path path, std::string build_id, uint64_t unix_end_ns);

// Names addresses from ELF and DWARF. Each module is read once and each function looked up once, however
// many threads and recordings ask.
class Symbolizer {
 public:
  // Files under `project_root` are named relative to it.
  explicit Symbolizer(const std::filesystem::path& project_root = {});
  ~Symbolizer();

  // For each link-time address, the function that holds it. One with no name becomes "module+0xoffset".
  // A missing, stripped or relinked module adds a note; a relinked one names nothing. Without DWARF,
  // `line` is 0, and `file` is empty or, for a static function, what the symbol table says.
  std::vector<FunctionRef> resolve(const ModuleId& module, std::span<const uint64_t> addresses, Notes& notes);
  // The same, for a recording: what a test framework makes anew for each test is one function for them all.
  // The results live as long as the symbolizer.
  std::vector<const FunctionRef*> resolve_recorded(const ModuleId& module,
                                                   std::span<const uint64_t> addresses, Notes& notes);
  // The line of `function` that the code at `address` belongs to. Zero if it is not known, or is another
  // function's.
  uint32_t line_in(const ModuleId& module, const Function& function, uint64_t address);
  // The frames of the code at `address`: one, and another for each function that was inlined there. Lines are
  // looked up only on request, as a system library's take long to read.
  Stack frames_at(const ModuleId& module, uint64_t address, bool with_lines);

  // As in elf_lookups.h, but demangled: "accounts+40", "memcpy". Empty if there is none.
  std::string variable_at(const ModuleId& module, uint64_t address);
  std::string imported_call_before(const ModuleId& module, uint64_t return_address);

  // As functions' files are spelt.
  std::string shorten(const std::string& path);

  ModuleBuild build_of(const ModuleId& module);

  // Those that build_of() was asked about.
  std::vector<ModuleId> built_modules() const;

 private:
  struct Modules;
  std::unique_ptr<Modules> modules_;
};

// Whether resolve() found no name for it.
bool is_unnamed(const Function& function);

}  // namespace xraykit
