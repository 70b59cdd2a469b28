// A user's compiler: what it is, and the files that its links need.
#pragma once

#include <filesystem>

#include "launch/cc/flag_table.h"
#include "launch/cc/invocation.h"

namespace xraykit {

class Toolchain {
 public:
  explicit Toolchain(const Invocation& invocation);

  const Target& target() const { return target_; }

  // Throws, with the fix, for a compiler or a target that is not supported.
  Words instrument_flags(const FlagTable& table) const;

  // Runs COMMAND SOURCE FLAGS, unless that has worked before. Throws what the compiler says if it fails.
  void build_empty_program(const Words& command, const Words& flags) const;

  // The installed archive, or for another processor one that this compiler builds from the installed sources.
  std::filesystem::path runtime_archive() const;

  // An object that defines xraykit_analyzer_path.
  std::filesystem::path analyzer_path_object() const;

 private:
  Words processor_flags() const;
  void build_runtime(const std::filesystem::path& archive) const;

  Words command_;  // The compiler, then the flags that choose its target.
  Words cache_key_;
  Target target_;
};

}  // namespace xraykit
