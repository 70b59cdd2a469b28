#include "runtime/failure/backtrace.h"

#include "runtime/core/modules.h"
#include "runtime/core/threads.h"

namespace xraykit::runtime {
namespace {

dl_phdr_info module_with_header(uintptr_t start, uintptr_t bias, const char* name) {
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(start);
  if (!is_readable(start) || !same({reinterpret_cast<const char*>(start), SELFMAG}, ELFMAG)) return {};
  return {bias, name, reinterpret_cast<const ElfW(Phdr)*>(start + header->e_phoff), header->e_phnum};
}

bool holds(const dl_phdr_info& module, uintptr_t address) {
  return module_holds(module, reinterpret_cast<const void*>(address));
}

// After a call through a bad pointer, or into a PLT, the return address is where the call left it.
bool step_out_of_call(Registers& registers, StackReader& stack) {
  registers.was_interrupted = false;
#if defined(__x86_64__)
  uintptr_t& stack_pointer = registers.value[Registers::kStackPointer];
  if (!stack.read(stack_pointer, registers.pc)) return false;
  stack_pointer += sizeof(uintptr_t);
#else
  static_cast<void>(stack);
  registers.pc = registers.value[30];
#endif
  return loaded_module_at(registers.instruction()).dlpi_phdr != nullptr;
}

// Leaves out the frames whose stack pointer is at or below `slot`.
Backtrace walk(Registers registers, uintptr_t slot, StackReader stack, uintptr_t* frames, uint32_t most) {
  Backtrace trace = {};
  for (dl_phdr_info module = {}; trace.depth < most;) {
    const uintptr_t address = registers.instruction();
    if (!holds(module, address)) module = loaded_module_at(address);
    // Such a return address is junk, from a stack that has been overwritten.
    if (module.dlpi_phdr == nullptr && !registers.was_interrupted) break;
    if (trace.depth != 0 || registers.stack_pointer() > slot) frames[trace.depth++] = address;
    const Unwound result = unwind_frame(registers, module, stack);
    trace.is_whole = result == Unwound::kAtOutermost;
    if (result == Unwound::kToCaller) continue;
    if (trace.is_whole || !registers.was_interrupted || !step_out_of_call(registers, stack)) break;
  }
  return trace;
}

}  // namespace

Backtrace trace_from_signal(const ucontext_t& context, uintptr_t* frames, uint32_t most) {
  Registers registers = {.was_interrupted = true};
  const mcontext_t& saved = context.uc_mcontext;
#if defined(__x86_64__)
  constexpr uint8_t kByNumber[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                   REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                   REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  for (unsigned number = 0; number < Registers::kCount; ++number)
    registers.value[number] = static_cast<uintptr_t>(saved.gregs[kByNumber[number]]);
  registers.pc = static_cast<uintptr_t>(saved.gregs[REG_RIP]);
#else
  for (unsigned number = 0; number < Registers::kStackPointer; ++number)
    registers.value[number] = saved.regs[number];
  registers.value[Registers::kStackPointer] = saved.sp;
  registers.pc = saved.pc;
#endif
  return walk(registers, 0, StackReader({}), frames, most);
}

[[gnu::noinline]] Backtrace trace_from_call(uintptr_t slot, uintptr_t* frames, uint32_t most) {
  // No other register is ever the base of a frame.
  Registers registers = {.was_interrupted = true};
  uintptr_t* const value = registers.value;
#if defined(__x86_64__)
  asm volatile("mov %%rbx, 3*8(%1); mov %%rbp, 6*8(%1); mov %%rsp, 7*8(%1); lea 0(%%rip), %0"
               : "=a"(registers.pc)
               : "D"(value)
               : "memory");
#else
  asm volatile("stp x29, x30, [%1, 29*8]; mov %0, sp; str %0, [%1, 31*8]; adr %0, ."
               : "=&r"(registers.pc)
               : "r"(value)
               : "memory");
#endif
  const Thread* thread = current_thread();
  const bool is_on_own_stack = thread != nullptr && thread->stack.holds(registers.stack_pointer());
  const StackReader stack(is_on_own_stack ? Range{registers.stack_pointer(), thread->stack.end} : Range{});
  const Backtrace trace = walk(registers, slot, stack, frames, most);
  compiler_barrier();  // As a tail call, the walk would overwrite the frame that it starts from.
  return trace;
}

dl_phdr_info loaded_module_at(uintptr_t address) {
  if (const dl_phdr_info program = program_module(); holds(program, address)) return program;
  // These include a static program, and libraries in another namespace.
  if (const Module* known = module_at(address))
    return module_with_header(known->extent.begin, known->bias, known->path.data());
  const link_map* nearest = nullptr;
  for (const link_map* map = first_module(); map != nullptr; map = map->l_next)
    if (map->l_addr <= address && (nearest == nullptr || map->l_addr > nearest->l_addr)) nearest = map;
  if (nearest == nullptr) return {};
  const dl_phdr_info library = module_with_header(nearest->l_addr, nearest->l_addr, nearest->l_name);
  return holds(library, address) ? library : dl_phdr_info{};
}

}  // namespace xraykit::runtime
