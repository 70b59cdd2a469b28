#include "symbols/binary.h"

#include <algorithm>
#include <array>
#include <set>

#include "support/error.h"
#include "symbols/debug_file.h"
#include "symbols/elf_lookups.h"

namespace xraykit {
namespace {

// The module's own file, unless it is gone or is another build. Then `problem` says so.
std::optional<ElfFile> open_same_build(const ModuleId& module, Note& problem) {
  try {
    ElfFile file(module.path);
    if (module.build_id.empty() ? !module.may_be_newer : module.build_id == file.build_id()) return file;
    problem = {
        "build_id_mismatch",
        fmt::format(
            "'{}' was rebuilt after the run ({}), so its functions are shown as offsets; run it again",
            module.path.native(),
            module.build_id.empty() ? "it had no build id, and the file is newer" : "build id mismatch")};
  } catch (const Error& error) {
    problem = {"missing_module", fmt::format("{}; its functions are shown as offsets. Put it back, or make "
                                             "the report where the program ran",
                                             error.what())};
  }
  return std::nullopt;
}

std::optional<ElfFile> open_best_file(const ModuleId& module, Notes& notes) {
  Note problem;
  std::optional<ElfFile> own = open_same_build(module, problem);
  if (own && own->section(".symtab") && own->has_line_tables()) return own;
  if (auto debug = debug_file_by_build_id(own ? own->build_id() : module.build_id)) return debug;
  if (auto debug = own ? debug_file_by_link(*own) : std::nullopt) return debug;
  if (!own)
    notes.add(problem);
  else if (!own->section(".symtab"))
    notes.add({"stripped_module",
               fmt::format("'{}' is stripped and has no debug file, so the functions it does not export "
                           "are shown as offsets; link without -s, or see XRAYKIT_DEBUG_PATH",
                           module.path.native())});
  return own;
}

// A static function ("L3foo"), an anonymous namespace or an unnamed type, anywhere in a mangled name.
bool mentions_internal_entity(std::string_view mangled) {
  const auto is_static = [](char a, char b) { return a == 'L' && b >= '1' && b <= '9'; };
  return std::ranges::adjacent_find(mangled, is_static) != mangled.end() || mangled.contains("_GLOBAL__N") ||
         mangled.find_first_of("$.") != mangled.npos;
}

bool is_clone(const Symbol& symbol) { return without_clone_suffixes(symbol.name) != symbol.name; }

}  // namespace

Binary::Binary(const ModuleId& module, Notes& notes) : file_(open_best_file(module, notes)) {
  if (file_) symbols_.emplace(*file_);
}

SourceLocation Binary::locate(const Symbol& symbol) {
  if (!lines_) lines_.emplace(*file_);
  return lines_->function_at(symbol.begin);
}

std::string Binary::source_name_at(uint64_t address) {
  return lines_->name_at(original_of(*symbols_->find(address)).begin);
}

uint32_t Binary::line_at(uint64_t address) {
  const std::vector<SourceFrame> frames = frames_at(address);
  const bool is_in_own_file =
      !frames.empty() && frames.back().place.file == locate(original_of(*symbols_->find(address))).file;
  return is_in_own_file ? frames.back().place.line : 0;
}

bool Binary::has_entry_hook(uint64_t start) const {
  if (code_at(*file_, start).starts_with("\xf3\x0f\x1e\xfa")) start += 4;  // endbr64
  constexpr std::string_view kIdleSled = "\xeb\x09\x66\x0f\x1f\x84";
  if (code_at(*file_, start).starts_with(kIdleSled)) return true;
  // A linker that makes an indirect call direct fills the spare byte with a prefix or a nop.
  return std::ranges::any_of(std::array{"\xe8", "\x67\xe8", "\x90\xe8"}, [&](const char* call) {
    return symbol_at(target_of(*file_, start, call)) == "__fentry__";
  });
}

std::string_view Binary::symbol_at(uint64_t address) const {
  const Symbol* holder = symbols_ ? symbols_->find(address) : nullptr;
  return holder != nullptr ? source_symbol(holder->name) : "";
}

std::vector<SourceFrame> Binary::frames_at(uint64_t address) {
  const Symbol* holder = symbols_ ? symbols_->find(address) : nullptr;
  if (holder == nullptr) return {};
  if (!lines_) lines_.emplace(*file_);
  // A clone has debug information of its own, and a cold part shares its function's.
  std::vector<SourceFrame> frames = lines_->frames_at(holder->begin, address);
  return !frames.empty() ? frames : lines_->frames_at(original_of(*holder).begin, address);
}

ModuleBuild Binary::build() {
  if (!file_) return {};
  if (!lines_) lines_.emplace(*file_);
  return describe_build(lines_->units());
}

// For a clone, the function it was made from, if that is still there.
const Symbol& Binary::original_of(const Symbol& symbol) {
  if (!is_clone(symbol)) return symbol;
  const std::string_view wanted = without_clone_suffixes(symbol.name);
  const Symbol* elsewhere = nullptr;
  for (const Symbol* other : symbols_->namesakes(symbol)) {
    if (other->name != wanted) continue;
    if (other->unit == symbol.unit) return *other;
    if (!other->local || !*other->unit_name) elsewhere = other;
  }
  if (!elsewhere) return symbol;
  // A static function that survives only as a clone may share its name with a global one. A cold part
  // always has its function, and can start on any line.
  const bool cold = std::string_view(symbol.name).ends_with(".cold");
  return cold || locate(symbol).file == locate(*elsewhere).file ? *elsewhere : symbol;
}

// Linkers and LTO make global functions local, and static ones global. A function's identity should
// depend on neither, so a C++ name is asked before its binding is believed.
bool Binary::has_internal_linkage(const Symbol& symbol) {
  const std::string_view source = source_symbol(symbol.name);
  if (!symbol.local && source == without_clone_suffixes(symbol.name)) return false;
  if (!source.starts_with("_Z")) return source != "main";
  if (mentions_internal_entity(source)) return true;
  // Static operators carry no mark.
  return std::ranges::count_if(symbols_->namesakes(symbol), [](auto* each) { return !is_clone(*each); }) > 1;
}

// Without DWARF a static function has at best its file's base name, which a/util.c and b/util.c share.
size_t Binary::earlier_twins(const Symbol& symbol) {
  const auto identity = [](const Symbol& each) {
    return std::pair(each.unit, without_clone_suffixes(each.name));
  };
  std::set<decltype(identity(symbol))> twins;
  for (const Symbol* other : symbols_->namesakes(symbol)) {
    if (identity(*other) == identity(symbol)) break;
    if (std::string_view(other->unit_name) == symbol.unit_name) twins.insert(identity(*other));
  }
  return twins.size();
}

std::optional<Function> Binary::describe(uint64_t address) {
  const Symbol* holder = symbols_ ? symbols_->find(address) : nullptr;
  if (!holder) return std::nullopt;
  const Symbol& symbol = original_of(*holder);
  SourceLocation location = locate(symbol);
  Function function{.symbol = std::string(source_symbol(symbol.name)),
                    .file = std::move(location.file),
                    .line = location.line,
                    .column = location.column,
                    .local = has_internal_linkage(symbol)};
  if (function.local && function.file.empty()) {
    function.file = symbol.unit_name;
    if (const size_t twins = earlier_twins(symbol)) function.file += fmt::format("#{}", twins + 1);
  }
  return function;
}

}  // namespace xraykit
