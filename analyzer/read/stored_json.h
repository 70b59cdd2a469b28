// Takes members out of a report's JSON, and throws Damage where they are not as a report has them.
#pragma once

#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <stdexcept>
#include <string>

#include "support/error.h"
#include "support/gzip.h"
#include "support/mapped_file.h"
#include "support/text.h"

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

template <typename Container>
Container texts(element object, std::string_view key) {
  Container all;
  if (has(object, key))
    for (const std::string_view item : member<array>(object, key)) all.insert(all.end(), std::string(item));
  return all;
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

// Gives the root of a JSON file, which may be compressed, to `read`. `newest` is the last version known.
auto read_file(const std::filesystem::path& path, uint64_t newest, auto read) {
  const MappedFile file(path);
  const std::string name = printable(path.native());
  std::string json = is_gzip(file.bytes()) ? gunzip(file.bytes(), name) : std::string(file.bytes());
  if (json.starts_with("\xef\xbb\xbf")) json.erase(0, 3);
  const auto damaged = [&](const std::exception& cause) {
    return Error("'{}' is damaged ({}); copy or make the report again", name, cause.what());
  };
  try {
    thread_local simdjson::dom::parser parser;  // Keeps its memory for the next test.
    const element root = parser.parse(json);
    const auto version = member<uint64_t>(root, "version");
    if (version > newest)
      throw Error("'{}' has format version {}, and this xraykit reads up to {}; install a newer xraykit",
                  name, version, newest);
    return read(root);
  } catch (const Damage& cause) {
    throw damaged(cause);
  } catch (const simdjson::simdjson_error& cause) {
    throw damaged(cause);
  }
}

}  // namespace xraykit::stored
