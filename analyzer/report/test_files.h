// The files of a test's folder that people read. They show what the test did, by readable names.
#pragma once

#include <filesystem>
#include <shared_mutex>
#include <unordered_map>

#include "analysis/account.h"

namespace xraykit {

class TestFiles {
 public:
  explicit TestFiles(uint64_t granularity) : granularity_(granularity) {}

  // account.txt, stacks.txt, trace.json.gz and time-trace.json, each with at most `most_rows` functions.
  // Returns what was left out. Several threads may call it at once.
  Notes write(const std::filesystem::path& folder, const Profile& profile,
              std::span<const FunctionAccount> rows, size_t most_rows);

 private:
  FunctionRef readable(const FunctionRef& function);
  Profile own_part(const Profile& profile, const std::vector<bool>& hidden);
  void write_account(const std::filesystem::path& path, const Profile& profile,
                     std::span<const FunctionAccount> rows, size_t most_rows);

  uint64_t granularity_;
  std::shared_mutex mutex_;
  std::unordered_map<FunctionRef, FunctionRef> readable_;  // Shortening a name takes longer than writing it.
};

}  // namespace xraykit
