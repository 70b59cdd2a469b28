#pragma once

#include <span>

#include "analysis/account.h"
#include "model/run.h"
#include "support/output.h"

namespace xraykit {

// What `account --format=json` prints and account.json holds. The rows keep their order, and their ticks
// are written as nanoseconds.
void write_account_json(const Profile& profile, std::span<const FunctionAccount> rows, Output& out);

// summary.json: the same for a whole run, with its tests.
void write_summary_json(const Run& run, std::span<const FunctionAccount> rows, Output& out);

}  // namespace xraykit
