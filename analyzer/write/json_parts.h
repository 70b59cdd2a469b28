// Pieces of JSON that a report's files share.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "model/run.h"
#include "support/output.h"

namespace xraykit {

std::string notes_json(const Notes& notes);
std::string modules_json(const ModuleBuilds& modules);
std::string processes_json(const std::vector<Process>& processes);
// What the runner said of a test, for its profile.
std::string verdict_json(const Test& test);
// That and what its profile showed, for the summary.
std::string test_json(const Test& test, const FunctionTable& run_functions);
std::string build_json(const BuildTime& build);

// Functions, paths and spans come by the million in a run, so they are streamed with these.

// `key` is written as it stands, with its comma, quotes and colon.
void write_member(Output& out, std::string_view key, std::string_view text);
void write_member(Output& out, std::string_view key, uint64_t number);
void write_numbers(Output& out, std::initializer_list<uint64_t> numbers);

template <typename Items, typename WriteItem>
void write_array(Output& out, const Items& items, WriteItem write_item, std::string_view separator = ",\n") {
  out.write("[");
  std::string_view before = separator.substr(1);
  for (const auto& item : items) {
    out.write(std::exchange(before, separator));
    write_item(item);
  }
  out.write("]");
}

}  // namespace xraykit
