#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "build_trace/build_summary.h"
#include "build_trace/trace_digest.h"
#include "model/call_tree.h"
#include "support/project_paths.h"

namespace xraykit {

// The time that headers took to parse, by the chain of includes that led to each.
class HeaderCosts {
 public:
  explicit HeaderCosts(const std::filesystem::path& project_root) : paths_(project_root) {}

  // Relative paths start at `directory`, if that is known.
  void add(std::span<const TraceDigest::Include> includes, const std::filesystem::path& directory);

  // Leaves out those that only system headers include: a project can do nothing about them.
  std::vector<BuildSummary::Header> costliest(size_t places) const;

 private:
  FunctionId intern(const std::string& spelling);
  std::vector<BuildSummary::Chain> chains_of(std::vector<NodeId> nodes) const;

  ProjectPaths paths_;
  tsl::robin_map<std::string, FunctionId> by_spelling_;
  FunctionTable headers_;
  CallTree chains_;  // Including is calling, as far as the sums go.
};

}  // namespace xraykit
