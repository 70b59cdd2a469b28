// Takes members out of a report's JSON, and throws Damage where they are not as a report has them.
#pragma once

#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <stdexcept>
#include <string>

namespace xraykit::stored {

using simdjson::dom::array;
using simdjson::dom::element;

// What is wrong inside a file; read_file() adds its name.
struct Damage : std::runtime_error {
  using runtime_error::runtime_error;
};

inline void require(bool holds, const char* problem) {
  if (!holds) throw Damage(problem);
}

template <typename T>
T member(element object, std::string_view key) {
  T value{};
  if (object[key].get(value) != simdjson::SUCCESS)
    throw Damage(fmt::format("\"{}\" is missing or of the wrong type", key));
  return value;
}

inline bool has(element object, std::string_view key) {
  return object[key].error() != simdjson::NO_SUCH_FIELD;
}

template <typename T>
T member_or(element object, std::string_view key, T fallback) {
  return has(object, key) ? member<T>(object, key) : fallback;
}

inline std::string text(element object, std::string_view key) {
  return std::string(member_or<std::string_view>(object, key, ""));
}

inline uint64_t number(element object, std::string_view key) { return member_or<uint64_t>(object, key, 0); }

inline uint32_t small_number(element object, std::string_view key) {
  const uint64_t value = number(object, key);
  require(value <= UINT32_MAX, "a number is out of range");
  return static_cast<uint32_t>(value);
}

template <typename Visit>
void for_each(element object, std::string_view key, Visit visit) {
  if (!has(object, key)) return;
  for (const element item : member<array>(object, key)) visit(item);
}

// Those past the first `kNeeded` are zero where an earlier release did not write them.
template <size_t kCount, size_t kNeeded = kCount>
std::array<uint64_t, kCount> numbers(element row) {
  std::array<uint64_t, kCount> values{};
  size_t count = 0;
  for (const element item : array(row))
    if (count < kCount) values[count++] = item;
  require(count >= kNeeded, "a row of numbers is too short");
  return values;
}

// The enumerator up to `last` that has this name; the first if a later release added the name.
template <typename Enum>
Enum named(std::string_view name, Enum last, std::string_view (*name_of)(Enum)) {
  for (auto value = static_cast<uint8_t>(last); value > 0; --value)
    if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  return Enum{};
}

}  // namespace xraykit::stored
