#include "runtime/core/spare_stack.h"

#include <algorithm>
#include <utility>

#include "runtime/base/startup.h"
#include "runtime/core/process.h"

namespace xraykit::runtime {
namespace {

size_t g_spare_size;  // Zero until they are offered.
bool g_spare_withdrawn;

void drop_spare_stack() {
  constexpr stack_t kNone = {.ss_flags = SS_DISABLE};
  if (stack_t current = {}; sys(SYS_sigaltstack, nullptr, &current) == 0 && is_spare_stack(current))
    sys(SYS_sigaltstack, &kNone, nullptr);
}

}  // namespace

void offer_spare_stacks() {
  constexpr uintptr_t kSignalFrameSize = 51;  // AT_MINSIGSTKSZ, which older headers lack.
  // No program would choose so odd a size, which tells our stacks from its own, also in a forked child.
  constexpr size_t kOddPart = 0x138;
  g_spare_size = round_up(std::max<size_t>(32 << 10, 2 * auxiliary_value(kSignalFrameSize)), 4096) - kOddPart;
  announce_change();
}

void withdraw_spare_stacks() {
  const bool were_offered = !std::exchange(g_spare_withdrawn, true) && g_spare_size != 0;
  if (!were_offered) return;
  drop_spare_stack();
  announce_change();
}

void fit_spare_stack(Thread& thread) {
  const bool is_wanted = g_spare_size != 0 && !g_spare_withdrawn;
  if (thread.outer != nullptr || std::exchange(thread.uses_spare_stack, is_wanted) == is_wanted) return;
  if (!is_wanted) return drop_spare_stack();
  stack_t stack = {};
  if (sys(SYS_sigaltstack, nullptr, &stack) != 0 || stack.ss_flags != SS_DISABLE) return;
  if (thread.spare_stack == nullptr) thread.spare_stack = map_private(g_spare_size);
  stack = {.ss_sp = thread.spare_stack, .ss_size = g_spare_size};
  if (thread.spare_stack != nullptr) sys(SYS_sigaltstack, &stack, nullptr);
}

bool is_spare_stack(const stack_t& stack) { return g_spare_size != 0 && stack.ss_size == g_spare_size; }

}  // namespace xraykit::runtime
