// llvm-xray's table of functions and their latencies.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/account.h"
#include "names/readable_name.h"
#include "support/output.h"

namespace xraykit {

struct AccountOrder {
  enum class Key : uint8_t { kFuncId, kCount, kMin, kMedian, kP90, kP99, kMax, kSum, kName, kSelf, kNetSelf };
  static constexpr std::array<std::string_view, 11> kKeyNames = {
      "funcid", "count", "min", "med", "90p", "99p", "max", "sum", "func", "self", "net-self"};

  Key key = Key::kFuncId;
  bool descending = false;
  size_t top = SIZE_MAX;
};

// Sorts the rows, ties in order of id, and keeps the first `top`.
void order_rows(std::vector<FunctionAccount>& rows, const FunctionTable& functions,
                const AccountOrder& order);

// Of `profile`, these use the functions and the clock rate. `functions` counts the rows before `top`.
void write_account_text(const Profile& profile, std::span<const FunctionAccount> rows, size_t functions,
                        Output& out, NameStyle names = NameStyle::kUsual, AccountOrder::Key order = {});
void write_account_csv(const Profile& profile, std::span<const FunctionAccount> rows, Output& out);

}  // namespace xraykit
