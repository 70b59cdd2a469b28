#include "runtime/failure/call_frames.h"

#include <utility>

namespace xraykit::runtime {
namespace {

// The Linux Standard Base describes the format, under "Exception Frames".
struct Bytes {
  template <typename Number>
  Number fixed() {
    Number number;
    __builtin_memcpy(&number, at, sizeof number);
    at += sizeof number;
    return number;
  }

  uint64_t leb128(bool is_signed = false) {
    uint64_t number = 0;
    unsigned shift = 0;
    do {
      if (shift < 64) number |= uint64_t{*at & 0x7fU} << shift;
      shift += 7;
    } while ((*at++ & 0x80) != 0);
    return is_signed && shift < 64 && (at[-1] & 0x40) != 0 ? number | UINT64_MAX << shift : number;
  }

  // In one of the DW_EH_PE encodings.
  uintptr_t pointer(uint8_t encoding) {
    constexpr uint8_t kBaseBits = 0x70, kRelative = 0x10, kSigned = 8;
    const uintptr_t base = (encoding & kBaseBits) == kRelative ? reinterpret_cast<uintptr_t>(at) : 0;
    const bool is_signed = (encoding & kSigned) != 0;
    switch (encoding & 7) {
      case 1:
        return base + leb128(is_signed);
      case 2:
        return base + (is_signed ? static_cast<uintptr_t>(fixed<int16_t>()) : fixed<uint16_t>());
      case 3:
        return base + (is_signed ? static_cast<uintptr_t>(fixed<int32_t>()) : fixed<uint32_t>());
      default:
        return base + fixed<uint64_t>();
    }
  }

  // Takes the next `size` bytes.
  Bytes part(uint64_t size) { return {at, at += size}; }

  const uint8_t *at, *end;
};

struct Rule {
  enum Kind : uint8_t { kUnchanged, kUndefined, kAtOffset, kInRegister, kAtExpression } kind;
  uint64_t operand;
};

// The rules at one instruction. The canonical frame address is the caller's stack pointer.
struct Row {
  uint64_t cfa_register, cfa_offset;
  const uint8_t* cfa_expression;
  Rule rules[Registers::kCount];
};

// One function's entry, with what it shares with others.
struct Description {
  uint64_t code_factor, data_factor, return_register;
  bool is_signal_frame;
  Range code;
  Bytes shared_steps, own_steps;
};

// The last entry that starts at or before `address`, from the sorted table that linkers write.
const uint8_t* find_entry(const dl_phdr_info& module, uintptr_t address) {
  constexpr uint8_t kTableEncoding = 0x3b;  // Signed 32 bits from the start of the section.
  for (size_t i = 0; i < module.dlpi_phnum; ++i) {
    if (module.dlpi_phdr[i].p_type != PT_GNU_EH_FRAME) continue;
    const uintptr_t base = module.dlpi_addr + module.dlpi_phdr[i].p_vaddr;
    const auto* header = reinterpret_cast<const uint8_t*>(base);
    if (header[3] != kTableEncoding) break;
    Bytes bytes = {header + 4};
    bytes.pointer(header[1]);
    size_t low = 0, high = bytes.pointer(header[2]);
    const auto* pairs = reinterpret_cast<const int32_t*>(bytes.at);
    while (low < high) {
      const size_t middle = (low + high) / 2;
      if (base + static_cast<uintptr_t>(pairs[2 * middle]) <= address)
        low = middle + 1;
      else
        high = middle;
    }
    if (low != 0) return header + pairs[2 * low - 1];
  }
  return nullptr;
}

Bytes record_at(const uint8_t* start) {
  Bytes bytes = {start};
  const auto size = bytes.fixed<uint32_t>();
  return bytes.part(size);
}

Description describe(const uint8_t* entry) {
  Bytes own = record_at(entry);
  const uint8_t* const link = own.at;
  Bytes shared = record_at(link - own.fixed<uint32_t>());
  shared.at += sizeof(uint32_t) + 1;  // Its id and its version.
  const uint8_t* const letters = shared.at;
  while (*shared.at++ != 0) continue;

  Description description = {shared.leb128(), shared.leb128(true), shared.leb128()};
  uint8_t encoding = 0;
  const bool has_extras = *letters == 'z';
  Bytes extras = shared.part(has_extras ? shared.leb128() : 0);
  for (const uint8_t* letter = letters; has_extras && *letter != 0; ++letter) {
    if (*letter == 'R') encoding = *extras.at++;
    if (*letter == 'L') ++extras.at;
    if (*letter == 'P') extras.pointer(*extras.at++);
    description.is_signal_frame |= *letter == 'S';
  }
  description.code.begin = own.pointer(encoding);
  description.code.end = description.code.begin + own.pointer(encoding & 0xf);
  if (has_extras) own.part(own.leb128());
  description.shared_steps = shared;
  description.own_steps = own;
  return description;
}

// Follows the DW_CFA steps of a description up to one instruction.
class RowFinder {
 public:
  RowFinder(const Description& description, uintptr_t address)
      : description_(description), address_(address), location_(description.code.begin) {}

  // Null if a step is unknown.
  const Row* find() {
    if (!follow(description_.shared_steps)) return nullptr;
    initial_ = row_;
    return follow(description_.own_steps) ? &row_ : nullptr;
  }

 private:
  enum Step : uint8_t {
    kNop = 0x00,
    kAdvance1 = 0x02,
    kAdvance2,
    kAdvance4,
    kOffsetExtended,
    kRestoreExtended,
    kUndefined,
    kSameValue,
    kRegister,
    kRemember,
    kRecall,
    kCfa,
    kCfaRegister,
    kCfaOffset,
    kCfaExpression,
    kExpression,
    kOffsetSigned,
    kCfaSigned,
    kCfaOffsetSigned,
    kSignedReturn = 0x2d,
    kArgumentsSize,
    // These have an operand in their low six bits.
    kAdvance = 0x40,
    kOffset = 0x80,
    kRestore = 0xc0,
  };

  bool follow(Bytes steps) {
    while (steps.at < steps.end && location_ <= address_)
      if (!take_step(steps)) return false;
    return true;
  }

  bool take_step(Bytes& steps) {
    const uint8_t byte = *steps.at++, step = byte >= kAdvance ? byte & kRestore : byte;
    const auto number = [&]() -> uint64_t { return byte >= kAdvance ? byte & ~kRestore : steps.leb128(); };
    const auto expression = [&] {
      const uint8_t* start = steps.at;
      steps.part(steps.leb128());
      return start;
    };
    switch (step) {
      case kAdvance:
        return advance(number());
      case kAdvance1:
        return advance(steps.fixed<uint8_t>());
      case kAdvance2:
        return advance(steps.fixed<uint16_t>());
      case kAdvance4:
        return advance(steps.fixed<uint32_t>());
      case kOffset:
      case kOffsetExtended:
      case kOffsetSigned: {
        Rule& rule = rule_of(row_, number());
        rule = {Rule::kAtOffset, steps.leb128(step == kOffsetSigned) * description_.data_factor};
        return true;
      }
      case kRestore:
      case kRestoreExtended: {
        const uint64_t restored = number();
        rule_of(row_, restored) = rule_of(initial_, restored);
        return true;
      }
      case kUndefined:
      case kSameValue:
        rule_of(row_, number()) = {step == kUndefined ? Rule::kUndefined : Rule::kUnchanged};
        return true;
      case kRegister:
      case kExpression: {
        Rule& rule = rule_of(row_, number());
        rule = step == kRegister ? Rule{Rule::kInRegister, number()}
                                 : Rule{Rule::kAtExpression, reinterpret_cast<uintptr_t>(expression())};
        return true;
      }
      case kRemember:
        remembered_ = row_;
        return !std::exchange(remembers_, true);  // Compilers do not nest these.
      case kRecall:
        row_ = remembered_;
        return std::exchange(remembers_, false);
      case kCfa:
      case kCfaSigned:
      case kCfaRegister:
        row_.cfa_register = number();
        row_.cfa_expression = nullptr;
        if (step == kCfaRegister) return true;
        [[fallthrough]];
      case kCfaOffset:
      case kCfaOffsetSigned:
        row_.cfa_offset = step >= kCfaSigned ? steps.leb128(true) * description_.data_factor : number();
        return true;
      case kCfaExpression:
        row_.cfa_expression = expression();
        return true;
      case kArgumentsSize:
        number();
        return true;
      default:
        return step == kNop || step == kSignedReturn;
    }
  }

  bool advance(uint64_t by) {
    location_ += by * description_.code_factor;
    return true;
  }

  Rule& rule_of(Row& row, uint64_t number) {
    return number < Registers::kCount ? row.rules[number] : unused_;
  }

  const Description& description_;
  uintptr_t address_, location_;
  Row row_ = {}, initial_ = {}, remembered_ = {};
  bool remembers_ = false;
  Rule unused_ = {};
};

// Only a register plus an offset, perhaps then read. Signal frames and realigned stacks need no more.
bool evaluate(const uint8_t* expression, const Registers& registers, StackReader& stack, uintptr_t& result) {
  constexpr uint8_t kFirstRegister = 0x70, kRead = 0x06;
  Bytes whole = {expression};
  Bytes steps = whole.part(whole.leb128());
  const unsigned number = *steps.at++ - kFirstRegister;
  if (number >= Registers::kCount) return false;
  result = registers.value[number] + steps.leb128(true);
  return steps.at == steps.end ||
         (*steps.at == kRead && steps.at + 1 == steps.end && stack.read(result, result));
}

}  // namespace

bool StackReader::read(uintptr_t address, uintptr_t& word) {
  if (address % sizeof word != 0) return false;
  if (!known_.holds(address)) {
    if (!is_readable(address)) return false;
    known_ = {address / 4096 * 4096, address / 4096 * 4096 + 4096};
  }
  word = *reinterpret_cast<const volatile uintptr_t*>(address);
  return true;
}

Unwound unwind_frame(Registers& registers, const dl_phdr_info& module, StackReader& stack) {
  const uintptr_t address = registers.instruction();
  const uint8_t* entry = find_entry(module, address);
  if (entry == nullptr) return Unwound::kLost;
  const Description description = describe(entry);
  RowFinder finder(description, address);
  const Row* row = description.code.holds(address) ? finder.find() : nullptr;
  if (row == nullptr || row->cfa_register >= Registers::kCount ||
      description.return_register >= Registers::kCount)
    return Unwound::kLost;
  if (row->rules[description.return_register].kind == Rule::kUndefined) return Unwound::kAtOutermost;

  uintptr_t cfa = registers.value[row->cfa_register] + row->cfa_offset;
  if (row->cfa_expression != nullptr && !evaluate(row->cfa_expression, registers, stack, cfa))
    return Unwound::kLost;
  Registers caller = registers;
  caller.value[Registers::kStackPointer] = cfa;
  for (unsigned number = 0; number < Registers::kCount; ++number) {
    const auto [kind, operand] = row->rules[number];
    uintptr_t place = cfa + operand;
    if (kind == Rule::kInRegister && operand < Registers::kCount)
      caller.value[number] = registers.value[operand];
    if (kind == Rule::kAtExpression &&
        !evaluate(reinterpret_cast<const uint8_t*>(operand), registers, stack, place))
      return Unwound::kLost;
    if ((kind == Rule::kAtOffset || kind == Rule::kAtExpression) && !stack.read(place, caller.value[number]))
      return Unwound::kLost;
  }
  constexpr uintptr_t kAddressBits = (uintptr_t{1} << 48) - 1;  // AArch64 may keep a signature above them.
  caller.pc = caller.value[description.return_register] & kAddressBits;
  caller.was_interrupted = description.is_signal_frame;
  // A stack is walked upwards, except out of a handler. A leaf on AArch64 may have no frame at all.
  const bool has_moved =
      cfa > registers.stack_pointer() || (cfa == registers.stack_pointer() && registers.was_interrupted);
  if (!has_moved && !description.is_signal_frame) return Unwound::kLost;
  registers = caller;
  return Unwound::kToCaller;
}

}  // namespace xraykit::runtime
