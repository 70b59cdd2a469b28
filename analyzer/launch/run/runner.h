// What `xraykit run` needs to know of the kind of command that it records.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>

#include "launch/run/supervisor.h"
#include "report/test_run.h"

namespace xraykit {

class Runner {
 public:
  virtual ~Runner() = default;

  // Where the report and the recordings belong. Empty if the command has none.
  virtual std::filesystem::path build_directory() const { return {}; }

  // Arranges for `command` to record test by test, below `run_folder`.
  virtual void prepare(ChildCommand& command, const std::filesystem::path& run_folder) = 0;

  // Adds its tests and settings to `request`, which holds what hooks have handed over.
  virtual void collect(const ChildOutcome& outcome, const std::filesystem::path& run_folder,
                       ReportRequest& request) = 0;
};

// The position of the word that starts one of `programs`, first or behind a launcher such as `env`.
std::optional<size_t> find_program(const Words& command, std::initializer_list<std::string_view> programs);

// What a command prints, whether or not it fails.
std::string messages_of(const Words& command);

}  // namespace xraykit
