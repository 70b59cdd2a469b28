#pragma once

#include "launch/run/runner.h"

namespace xraykit {

// Any command. What it records is one test, or one for each subfolder of XRAYKIT_DIR that it records into.
class PlainRunner : public Runner {
 public:
  void prepare(ChildCommand& command, const std::filesystem::path& run_folder) override;
  void collect(const ChildOutcome& outcome, const std::filesystem::path& run_folder,
               ReportRequest& request) override;

 private:
  std::string program_;
  uint32_t runner_pid_ = 0;
};

}  // namespace xraykit
