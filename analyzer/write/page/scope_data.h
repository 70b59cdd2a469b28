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

// `folded` is `whole` after library folding. It needs no latencies.
JsonText scope_json(const ScopeView& whole, const ScopeView& folded);

}  // namespace xraykit
