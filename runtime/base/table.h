#pragma once

#include "runtime/base/lock.h"
#include "runtime/base/memory.h"

namespace xraykit::runtime {

// A hash table from a non-zero key and a context, for one thread. All zeroes is an empty one.
// The entry hook probes it too, so the hash and the layout are shared with hooks_x86_64.cpp.
template <typename Value>
struct Table {
  static constexpr uint64_t kKeyFactor = 0x4f1bbcdd, kContextFactor = 0x2c9277b5;
  static constexpr unsigned kHashShift = 24;

  struct Entry {
    uint64_t key;
    uint32_t context;
    Value value;
  };

  Entry* entries;
  uint64_t mask;
  uint64_t size;

  Value* find(uint64_t key, uint32_t context) const {
    if (entries == nullptr) return nullptr;
    Entry& entry = slot(key, context);
    return entry.key != 0 ? &entry.value : nullptr;
  }

  // False when memory has run out.
  bool put(uint64_t key, uint32_t context, const Value& value) {
    // Sparse, because each extra probe is a mispredicted branch in a hook.
    if (size * 3 >= mask && !rebuild(entries == nullptr ? 64 : (mask + 1) * 4, [](Entry&) {})) return false;
    Entry& entry = slot(key, context);
    size += entry.key == 0;
    entry.context = context;
    entry.value = value;
    publish(entry.key, key);
    return true;
  }

  // Swaps an entry into the place that is probed first.
  void favour(uint64_t key, uint32_t context) {
    Entry &entry = slot(key, context), &first = entries[hash(key, context) & mask];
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
    for (uint64_t i = 0; entries != nullptr && i <= mask; ++i) {
      if (entries[i].key != 0) edit(entries[i]);
      if (entries[i].key == 0) continue;
      Entry& moved = next.slot(entries[i].key, entries[i].context);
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
  static uint64_t hash(uint64_t key, uint32_t context) {
    return (key * kKeyFactor + context * kContextFactor) >> kHashShift;
  }

  Entry& slot(uint64_t key, uint32_t context) const {
    for (uint64_t i = hash(key, context);; ++i) {
      Entry& entry = entries[i & mask];
      if (entry.key == 0 || (entry.key == key && entry.context == context)) return entry;
    }
  }
};

}  // namespace xraykit::runtime
