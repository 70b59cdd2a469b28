// The `xray_instr_map` section that clang leaves in an instrumented module: one entry for each sled.
//
// Function ids are not stored. They start at 1 and rise whenever an entry's function differs from that of the
// entry before it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace xraykit::formats::xray {

inline constexpr char kSledSection[] = "xray_instr_map";

enum class SledKind : uint8_t { kEntry, kExit, kTailExit, kEntryWithArgument, kCustomEvent, kTypedEvent };

// The section's alignment is 1. `Word` is as wide as the target's addresses.
#pragma pack(push, 1)
template <typename Word>
struct SledEntryOf {
  static constexpr uint8_t kRelativeVersion = 2;  // From here on, an address is relative to its own field.

  // `place` is the address of this entry.
  constexpr Word sled_address(Word place) const { return version < kRelativeVersion ? sled : place + sled; }
  constexpr Word function_address(Word place) const {
    return version < kRelativeVersion ? function : place + Word{sizeof(Word)} + function;
  }

  Word sled;
  Word function;
  SledKind kind;
  uint8_t always_instrument;
  uint8_t version;
  uint8_t padding[2 * sizeof(Word) - 3];
};
#pragma pack(pop)

using SledEntry = SledEntryOf<uint64_t>;
static_assert(sizeof(SledEntry) == 32 && sizeof(SledEntryOf<uint32_t>) == 16);

}  // namespace xraykit::formats::xray
