#pragma once

#include "runtime/base/lock.h"
#include "runtime/base/memory.h"

namespace xraykit::runtime {

inline constexpr uint64_t kMixFactor = 0x9e3779b97f4a7c15;

// One to one, and zero only for zero.
constexpr uint64_t mix(uint64_t value) {
  const uint64_t product = value * kMixFactor;
  return product << 32 | product >> 32;
}

// A hash table from a non-zero key, for one thread. All zeroes is an empty one.
// The entry hook probes it too, so the hash and the layout are shared with hooks_x86_64.cpp.
template <typename Value, bool kKeysAreMixed = false>
struct Table {
  struct Entry {
    uint64_t key;
    Value value;
  };

  Entry* entries;
  uint64_t mask;
  uint64_t size;

  Value* find(uint64_t key) const {
    if (entries == nullptr) return nullptr;
    Entry& entry = slot(key);
    return entry.key != 0 ? &entry.value : nullptr;
  }

  // False when memory has run out.
  bool put(uint64_t key, const Value& value) {
    // Sparse, because each extra probe is a mispredicted branch in a hook.
    if (size * 3 >= mask && !grow()) return false;
    Entry& entry = slot(key);
    size += entry.key == 0;
    entry.value = value;
    publish(entry.key, key);
    return true;
  }

  bool grow() {
    constexpr uint64_t kLargeMask = 4095;  // From here on, zeroing new pages costs more than moving entries.
    return rebuild(entries == nullptr ? 64 : (mask + 1) * (mask < kLargeMask ? 4 : 2), [](Entry&) {});
  }

  // Swaps an entry into the place that is probed first.
  void favour(uint64_t key) {
    Entry &entry = slot(key), &first = entries[hash(key) & mask];
    if (entry.key == 0 || &entry == &first) return;
    const SignalsHeld held;
    const Entry displaced = first;
    first = entry;
    entry = displaced;
  }

  // Moves every entry, after `edit` has seen it, into a table of `capacity`. A zeroed key drops the entry.
  template <typename Edit>
  [[gnu::noinline]] bool rebuild(uint64_t capacity, Edit edit) {
    const SignalsHeld held;
    Table next = {allocate<Entry>(capacity), capacity - 1, 0};
    if (next.entries == nullptr) return false;
    populate(next.entries, capacity * sizeof(Entry));
    for (uint64_t i = 0; entries != nullptr && i <= mask; ++i) {
      if (entries[i].key != 0) edit(entries[i]);
      if (entries[i].key == 0) continue;
      Entry& moved = next.slot(entries[i].key);
      next.size += moved.key == 0;
      moved = entries[i];
    }
    clear();
    *this = next;
    return true;
  }

  void clear() {
    const Table old = *this;
    *this = {};
    release(old.entries, old.mask + 1);
  }

 private:
  static uint64_t hash(uint64_t key) { return kKeysAreMixed ? key : mix(key); }

  Entry& slot(uint64_t key) const {
    for (uint64_t i = hash(key);; ++i) {
      Entry& entry = entries[i & mask];
      if (entry.key == 0 || entry.key == key) return entry;
    }
  }
};

}  // namespace xraykit::runtime
