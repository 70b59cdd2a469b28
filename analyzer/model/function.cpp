#include "model/function.h"

#include <array>
#include <utility>

namespace xraykit {

std::string_view kind_name(Function::Kind kind) {
  constexpr std::array kNames = {"code", "span", "test_case", "folded"};
  return kNames.at(std::to_underlying(kind));
}

const std::string& mangled_name(const Function& function) {
  return function.symbol.starts_with("_Z") ? function.symbol : function.name;
}

FunctionRef named_function(std::string name, Function::Kind kind) {
  return std::make_shared<Function>(Function{.symbol = name, .name = std::move(name), .kind = kind});
}

const FunctionRef& pathless_function() {
  static const FunctionRef function = named_function("(pathless calls)", Function::Kind::kPathless);
  return function;
}

size_t FunctionTable::IdentityHash::operator()(const Function* function) const {
  const std::hash<std::string> hash;
  std::atomic<size_t>& known = function->identity_hash.value;
  if (known.load(std::memory_order_relaxed) == 0)
    known.store(hash(function->symbol) + hash(function->file), std::memory_order_relaxed);
  return known.load(std::memory_order_relaxed);
}

bool FunctionTable::SameIdentity::operator()(const Function* a, const Function* b) const {
  return a == b || (a->symbol == b->symbol && a->kind == b->kind && a->file == b->file);
}

FunctionId FunctionTable::intern(const FunctionRef& function) {
  const auto [entry, added] = ids_.try_emplace(function.get(), static_cast<FunctionId>(functions_.size()));
  if (added) functions_.push_back(function);
  return entry->second;
}

void FunctionTable::reserve(size_t count) {
  if (count <= functions_.capacity()) return;
  functions_.reserve(count);
  ids_.reserve(count);
}

std::optional<FunctionId> FunctionTable::find(const Function& function) const {
  const auto entry = ids_.find(&function);
  return entry != ids_.end() ? std::optional(entry->second) : std::nullopt;
}

void FunctionTable::describe(FunctionId id, const FunctionRef& function) {
  if (const auto old = ids_.find(functions_[id].get()); old != ids_.end() && old->second == id)
    ids_.erase(old);
  functions_[id] = function;
  ids_.try_emplace(function.get(), id);
}

std::vector<FunctionId> FunctionTable::intern_all(const FunctionTable& other) {
  std::vector<FunctionId> ids;
  ids.reserve(other.size());
  reserve(other.size());
  for (const FunctionRef& function : other.functions_) ids.push_back(intern(function));
  return ids;
}

}  // namespace xraykit
