#include "runtime/recorder/functions.h"

#include "runtime/base/chunks.h"
#include "runtime/recorder/sites.h"

namespace xraykit::runtime {
namespace {

using formats::recording::CountedFunction;

constexpr size_t kBuckets = 1 << 12;
constexpr uint32_t kMostIndexes = CounterArrays::kFirstSize << (CounterArrays::kMost - 1);

struct Slab {
  static constexpr uint32_t kSize = 1024;
  uint32_t used;
  Function functions[kSize];
};

Function* g_buckets[kBuckets];
Slab* g_slab;

Chunks<Function*, 1024, kMostIndexes> g_by_index;
uint32_t g_index_limit = 1;
Supply g_records;

Function* allocate_function() {
  for (;;) {
    Slab* const slab = observe(g_slab);
    if (slab != nullptr && slab->used < Slab::kSize)
      if (const uint32_t taken = __atomic_fetch_add(&slab->used, 1, __ATOMIC_RELAXED); taken < Slab::kSize)
        return &slab->functions[taken];
    const Locked locked;
    if (g_slab == slab) publish(g_slab, allocate<Slab>());
    if (g_slab == nullptr) return nullptr;
  }
}

bool give_index(Function& function) {
  if (g_index_limit == kMostIndexes || !g_by_index.make_room_for(g_index_limit)) return false;
  function.index = g_index_limit;
  g_by_index[function.index] = &function;
  publish(g_index_limit, function.index + 1);
  // A stub does not check that its thread has a counter for it, so all get larger arrays first.
  if (function.index == 1 ||
      (function.index >= CounterArrays::kFirstSize && (function.index & (function.index - 1)) == 0))
    announce_change();
  return true;
}

uint32_t write_record(Function& function) {
  if (function.index == 0 && !give_index(function)) return 0;
  function.record = g_store.take(g_records, Block::Kind::kCountedFunctions, 0, sizeof(CountedFunction));
  if (function.record == 0) return 0;
  store_name_of(function.site);
  function.tallied_shared_calls = 0;
  auto& record = g_store.at<CountedFunction>(function.record);
  record.index = function.index;
  if (function.tier == Tier::kBare) record.flags = CountedFunction::kBare;
  publish(record.site, function.site);
  return function.record;
}

}  // namespace

Function* function_at(uint64_t site) {
  Function*& bucket = g_buckets[mix(site) % kBuckets];
  Function* added = nullptr;
  for (Function* head = observe(bucket);;) {
    for (Function* known = head; known != nullptr; known = known->next_in_bucket)
      if (known->site == site) return known;
    if (added == nullptr && (added = allocate_function()) == nullptr) return nullptr;
    added->site = site;
    added->next_in_bucket = head;
    if (__atomic_compare_exchange_n(&bucket, &head, added, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return added;
  }
}

bool make_countable(Function& function) {
  return write_once(function, [&] { return write_record(function); });
}

uint32_t index_limit() { return observe(g_index_limit); }

Function& function_with_index(uint32_t index) { return *g_by_index[index]; }

void store_countable_functions() {
  g_records = {};
  // A few records at the start, so that there is something left to count with if the disk fills up.
  g_store.refill(g_records, Block::Kind::kCountedFunctions, 0, sizeof(CountedFunction));
  for (uint32_t index = 1; index < g_index_limit; ++index)
    if (Function& function = function_with_index(index); function.tier != Tier::kTimed)
      if (!make_countable(function)) g_store.header().lost_calls = 1;
}

}  // namespace xraykit::runtime
