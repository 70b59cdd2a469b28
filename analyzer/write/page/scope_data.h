// The page's data about one scope: a test, or the sum of all tests. web/scope.js reads it.
#pragma once

#include <span>
#include <string>

#include "analysis/account.h"
#include "support/json_writer.h"

namespace xraykit {

// A profile in nanoseconds, whose function i is functions[i] on the page.
struct ScopeView {
  const Profile& profile;
  std::span<const FunctionAccount> rows;
  std::span<const FunctionId> functions;
};

// In two steps, so that one profile can be folded in place between them.
class ScopeWriter {
 public:
  explicit ScopeWriter(const ScopeView& whole);

  // `folded` needs no latencies.
  JsonText finish(const ScopeView& folded) &&;

 private:
  uint64_t origin_;
  JsonWriter json_;
};

}  // namespace xraykit
