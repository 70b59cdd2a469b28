#include "runtime/base/sandbox.h"

#include <linux/audit.h>
#include <linux/seccomp.h>

#include "runtime/base/memory.h"

namespace xraykit::runtime {
namespace {

#if defined(__x86_64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#endif

struct Filter {
  const sock_filter* program;
  size_t length;
  const Filter* earlier;
};

const Filter* g_newest;
constexpr Filter kUncopied = {};  // Allows nothing.

uint32_t calculate(uint16_t operation, uint32_t a, uint32_t b) {
  switch (operation) {
    case BPF_ADD:
      return a + b;
    case BPF_SUB:
      return a - b;
    case BPF_MUL:
      return a * b;
    case BPF_DIV:
      return b != 0 ? a / b : 0;
    case BPF_OR:
      return a | b;
    case BPF_AND:
      return a & b;
    case BPF_XOR:
      return a ^ b;
    case BPF_LSH:
      return a << (b & 31);
    case BPF_RSH:
      return a >> (b & 31);
    default:
      return -a;
  }
}

bool holds(uint16_t test, uint32_t a, uint32_t b) {
  return test == BPF_JEQ ? a == b : test == BPF_JGT ? a > b : test == BPF_JGE ? a >= b : (a & b) != 0;
}

// Classic BPF, with an accumulator, an index and 16 words of memory. The kernel has not checked it yet.
uint32_t verdict_of(const Filter& filter, const seccomp_data& call) {
  using Word [[gnu::may_alias]] = uint32_t;
  uint32_t a = 0, x = 0, memory[BPF_MEMWORDS] = {};
  for (size_t next = 0; next < filter.length;) {
    const auto [code, if_true, if_false, k] = filter.program[next++];
    const uint32_t operand = BPF_SRC(code) == BPF_X ? x : k;
    switch (BPF_CLASS(code)) {
      case BPF_LD:
      case BPF_LDX:
        (BPF_CLASS(code) == BPF_LD ? a : x) =
            BPF_MODE(code) == BPF_ABS   ? reinterpret_cast<const Word*>(&call)[k % sizeof call / sizeof(Word)]
            : BPF_MODE(code) == BPF_MEM ? memory[k % BPF_MEMWORDS]
            : BPF_MODE(code) == BPF_LEN ? uint32_t{sizeof call}
                                        : k;
        break;
      case BPF_ST:
      case BPF_STX:
        memory[k % BPF_MEMWORDS] = BPF_CLASS(code) == BPF_ST ? a : x;
        break;
      case BPF_ALU:
        a = calculate(BPF_OP(code), a, operand);
        break;
      case BPF_JMP:
        next += BPF_OP(code) == BPF_JA ? k : holds(BPF_OP(code), a, operand) ? if_true : if_false;
        break;
      case BPF_RET:
        return BPF_RVAL(code) == BPF_A ? a : k;
      default:
        BPF_MISCOP(code) == BPF_TAX ? x = a : a = x;
    }
  }
  return SECCOMP_RET_KILL;
}

}  // namespace

bool g_is_sandboxed;

void obey_filter(const sock_filter* program, size_t length) {
  auto* filter = static_cast<Filter*>(map_private(sizeof(Filter) + length * sizeof *program));
  if (filter != nullptr) {
    auto* copy = reinterpret_cast<sock_filter*>(filter + 1);
    __builtin_memcpy(copy, program, length * sizeof *program);
    *filter = {copy, length, g_newest};
  }
  publish<const Filter*>(g_newest, filter != nullptr ? filter : &kUncopied);
  publish(g_is_sandboxed, true);
}

bool sandbox_allows(long number, const long (&arguments)[6]) {
  seccomp_data call = {.nr = static_cast<int>(number),
                       .arch = kArchitecture,
                       .instruction_pointer = reinterpret_cast<uintptr_t>(&sandbox_allows)};
  __builtin_memcpy(call.args, arguments, sizeof call.args);
  for (const Filter* filter = observe(g_newest); filter != nullptr; filter = filter->earlier) {
    const uint32_t action = verdict_of(*filter, call) & SECCOMP_RET_ACTION_FULL;
    if (action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_LOG) return false;
  }
  return true;
}

}  // namespace xraykit::runtime
