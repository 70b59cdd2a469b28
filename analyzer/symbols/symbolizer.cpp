#include "symbols/symbolizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <unordered_map>

#include "names/demangle.h"
#include "support/hash.h"
#include "support/mapped_file.h"
#include "support/project_paths.h"
#include "symbols/binary.h"
#include "symbols/elf_lookups.h"

namespace xraykit {
namespace {

// Parsed tables take megabytes for each binary, so only those used last stay open. Answers are all kept.
constexpr size_t kOpenBinaries = 32;
constexpr std::string_view kOffsetMark = "+0x";

Function describe(const ModuleId& id, Binary& binary, uint64_t address) {
  std::optional<Function> found = binary.describe(address);
  if (!found)
    return {.symbol = fmt::format("{}{}{:x}", id.path.filename().native(), kOffsetMark, address),
            .file = id.path,
            .local = true};
  // With no debug information, all that is known of where a main() is defined is its program.
  if (found->symbol == "main" && found->file.empty()) found->file = id.path.filename();
  return std::move(*found);
}

// GoogleTest instantiates a factory for each test, and every process makes and destroys them all. Listed one
// by one, they would be most of the functions of each test. This gives them the symbol of
// TestFactoryImpl<...>.
std::string shared_symbol(const std::string& symbol) {
  constexpr std::string_view kFactory = "_ZN7testing8internal15TestFactoryImplI";
  if (symbol.starts_with(kFactory))
    for (const std::string_view member : {"EC1Ev", "EC2Ev", "ED0Ev", "ED1Ev", "ED2Ev"})
      if (symbol.ends_with(member)) return fmt::format("{}3...{}", kFactory, member);
  return symbol;
}

}  // namespace

struct Symbolizer::Modules {
  struct Module {
    std::mutex mutex;
    std::weak_ptr<Binary> binary;
    Notes notes;
    std::optional<ModuleBuild> build;
    std::array<tsl::robin_map<uint64_t, const FunctionRef*, IntegerHash>, 2> by_address;  // Also as recorded.
    std::map<std::tuple<uint64_t, std::string, uint32_t>, uint32_t> lines;  // By address and function.
  };

  explicit Modules(const std::filesystem::path& project_root) : paths(project_root) {}

  Module& find(const ModuleId& id) {
    const std::lock_guard lock(mutex);
    return modules[{id.path.native(), id.build_id, id.may_be_newer}];
  }

  // The caller holds the module's lock.
  std::shared_ptr<Binary> open(const ModuleId& id, Module& module) {
    std::shared_ptr<Binary> binary = module.binary.lock();
    if (!binary) module.binary = binary = std::make_shared<Binary>(id, module.notes);
    const std::lock_guard lock(mutex);
    std::erase(recent, binary);
    recent.push_back(binary);
    if (recent.size() > kOpenBinaries) recent.pop_front();
    return binary;
  }

  // Test binaries have most functions in common; each is demangled and stored once.
  const FunctionRef& share(Function function, Binary& binary, uint64_t address) {
    const std::lock_guard lock(mutex);
    function.file = paths.shorten(function.file);
    const auto [first, last] = functions.equal_range(function.symbol);
    const auto place = [](const Function& f) { return std::tie(f.file, f.line, f.column, f.local); };
    for (auto known = first; known != last; ++known)
      if (place(*known->second) == place(function)) return known->second;
    function.name = demangle(function.symbol);
    // Compilers extend the mangling faster than demanglers follow.
    if (function.name.starts_with("_Z") && !is_unnamed(function))
      if (const std::string name = binary.source_name_at(address); !name.empty())
        function.name = name + "(...)";
    const auto shared = std::make_shared<const Function>(std::move(function));
    return functions.emplace(shared->symbol, shared)->second;
  }

  std::vector<const FunctionRef*> resolve(const ModuleId& id, std::span<const uint64_t> addresses,
                                          bool is_recorded, Notes& notes) {
    Module& module = find(id);
    const std::lock_guard lock(module.mutex);
    std::shared_ptr<Binary> binary;
    std::vector<const FunctionRef*> resolved;
    resolved.reserve(addresses.size());
    for (const uint64_t address : addresses) {
      const FunctionRef*& known = module.by_address[is_recorded ? 1 : 0][address];
      if (known == nullptr) {
        if (!binary) binary = open(id, module);
        Function found = describe(id, *binary, address);
        if (is_recorded) found.symbol = shared_symbol(found.symbol);
        known = &share(std::move(found), *binary, address);
      }
      resolved.push_back(known);
    }
    notes += module.notes;
    return resolved;
  }

  std::mutex mutex;
  ProjectPaths paths;
  std::map<std::tuple<std::string, std::string, bool>, Module> modules;
  std::deque<std::shared_ptr<Binary>> recent;
  std::unordered_multimap<std::string_view, FunctionRef> functions;
};

Symbolizer::Symbolizer(const std::filesystem::path& project_root)
    : modules_(std::make_unique<Modules>(project_root)) {}

Symbolizer::~Symbolizer() = default;

std::vector<FunctionRef> Symbolizer::resolve(const ModuleId& id, std::span<const uint64_t> addresses,
                                             Notes& notes) {
  std::vector<FunctionRef> functions;
  for (const FunctionRef* function : modules_->resolve(id, addresses, false, notes))
    functions.push_back(*function);
  return functions;
}

std::vector<const FunctionRef*> Symbolizer::resolve_recorded(const ModuleId& id,
                                                             std::span<const uint64_t> addresses,
                                                             Notes& notes) {
  return modules_->resolve(id, addresses, true, notes);
}

uint32_t Symbolizer::line_in(const ModuleId& id, const Function& function, uint64_t address) {
  Modules::Module& module = modules_->find(id);
  const std::lock_guard lock(module.mutex);
  const auto [known, added] = module.lines.try_emplace({address, function.symbol, function.line}, 0);
  if (!added) return known->second;
  const std::shared_ptr<Binary> binary = modules_->open(id, module);
  if (const std::optional<Function> holder = binary->describe(address);
      holder && holder->symbol == function.symbol && holder->line == function.line)
    known->second = binary->line_at(address);
  return known->second;
}

Stack Symbolizer::frames_at(const ModuleId& id, uint64_t address, bool with_lines) {
  Modules::Module& module = modules_->find(id);
  const std::lock_guard lock(module.mutex);
  const std::shared_ptr<Binary> binary = modules_->open(id, module);
  const std::string_view symbol = binary->symbol_at(address);
  const std::string holder = symbol.empty()
                                 ? fmt::format("{}{}{:x}", id.path.filename().native(), kOffsetMark, address)
                                 : demangle(symbol);
  Stack frames;
  for (const auto& [inlined, place] : with_lines ? binary->frames_at(address) : std::vector<SourceFrame>())
    frames.push_back({.function = inlined.empty() ? holder : demangle(inlined),
                      .file = shorten(place.file),
                      .line = place.line,
                      .is_inlined = !inlined.empty()});
  if (frames.empty()) frames.push_back({holder});
  return frames;
}

std::string Symbolizer::variable_at(const ModuleId& id, uint64_t address) {
  Modules::Module& module = modules_->find(id);
  const std::lock_guard lock(module.mutex);
  const std::shared_ptr<Binary> binary = modules_->open(id, module);
  if (binary->file() == nullptr) return "";
  const auto [symbol, offset] = xraykit::variable_at(*binary->file(), address);
  return demangle(source_symbol(symbol)) + (offset != 0 ? "+" + std::to_string(offset) : "");
}

std::string Symbolizer::imported_call_before(const ModuleId& id, uint64_t return_address) {
  Modules::Module& module = modules_->find(id);
  const std::lock_guard lock(module.mutex);
  const std::shared_ptr<Binary> binary = modules_->open(id, module);
  return binary->file() != nullptr ? demangle(xraykit::imported_call_before(*binary->file(), return_address))
                                   : "";
}

std::string Symbolizer::shorten(const std::string& path) {
  const std::lock_guard lock(modules_->mutex);
  return modules_->paths.shorten(path);
}

ModuleBuild Symbolizer::build_of(const ModuleId& id) {
  Modules::Module& module = modules_->find(id);
  const std::lock_guard lock(module.mutex);
  if (!module.build) {
    module.build = modules_->open(id, module)->build();
    const std::lock_guard paths_lock(modules_->mutex);
    for (const std::string& file : std::exchange(module.build->left_out, {}))
      module.build->left_out.insert(modules_->paths.shorten(file));
  }
  return *module.build;
}

std::vector<ModuleId> Symbolizer::built_modules() const {
  std::vector<ModuleId> ids;
  for (const auto& [key, module] : modules_->modules)
    if (module.build) ids.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key)});
  return ids;
}

ModuleId module_as_run(std::filesystem::path path, std::string build_id, uint64_t unix_end_ns) {
  const bool is_newer = build_id.empty() && unix_write_time(path) > unix_end_ns;
  return {std::move(path), std::move(build_id), is_newer};
}

bool is_unnamed(const Function& function) {
  return function.kind == Function::Kind::kCode && function.symbol.contains(kOffsetMark);
}

}  // namespace xraykit
