#pragma once

#include <filesystem>
#include <span>

#include "support/descriptor.h"

namespace xraykit {

// A report under construction, beside the place where it will appear whole. Any number may be aimed at
// one place at once: each lands whole, and the last one stays.
class StagedFolder {
 public:
  // Throws if publishing would replace something that is not a report, or one of `inputs`.
  StagedFolder(const std::filesystem::path& destination, std::span<const std::filesystem::path> inputs);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  std::filesystem::path path() const { return scratch_ / "new"; }
  const std::filesystem::path& destination() const { return destination_; }

  // Renames the report into place. The one that was there becomes DESTINATION.previous.
  void publish();

 private:
  std::filesystem::path put_in_place(const std::filesystem::path& folder, const std::filesystem::path& place);

  std::filesystem::path destination_;
  std::filesystem::path scratch_;
  Descriptor in_use_;  // Locked, so that no other run takes the scratch folder for an abandoned one.
  unsigned displaced_ = 0;
};

// Throws what StagedFolder would of these, for a caller that wants to know before tests run.
void check_report_destination(const std::filesystem::path& destination,
                              std::span<const std::filesystem::path> inputs = {});

}  // namespace xraykit
