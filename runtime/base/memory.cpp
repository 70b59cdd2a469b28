#include "runtime/base/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>

#include "runtime/base/lock.h"

namespace xraykit::runtime {
namespace {

constexpr size_t kLarge = size_t{32} << 10;
constexpr size_t kSlab = size_t{256} << 10;
constexpr size_t kCacheLine = 64;

// One word says how much of which slab is left, so a fork at any instant finds it consistent.
struct Slab {
  size_t used;
};
Slab* g_slab;

Range g_set_aside;

void* take_set_aside(size_t size) {
  size = round_up(size, page_size());
  const uintptr_t begin = __atomic_fetch_add(&g_set_aside.begin, size, __ATOMIC_RELAXED);
  return begin + size <= g_set_aside.end ? reinterpret_cast<void*>(begin) : nullptr;
}

void* map_anonymous(size_t size, int sharing) {
  const long address =
      sys(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return address < 0 ? nullptr : reinterpret_cast<void*>(address);
}

}  // namespace

void* map_private(size_t size) {
  void* memory = map_anonymous(size, MAP_PRIVATE);
  return memory != nullptr ? memory : take_set_aside(size);
}

void set_memory_aside() {
  if (g_set_aside.end != 0) return;
  rlimit limit = {RLIM_INFINITY};
  sys(SYS_getrlimit, RLIMIT_AS, &limit);
  const size_t size = round_up(std::min<uint64_t>(16 << 20, limit.rlim_cur / 32), page_size());
  if (const auto begin = reinterpret_cast<uintptr_t>(map_anonymous(size, MAP_PRIVATE)))
    g_set_aside = {begin, begin + size};
}

void* map_shared_with_children(size_t size) { return map_anonymous(size, MAP_SHARED); }

void* map_wiped_on_fork(size_t size) {
  void* memory = map_private(size);
  if (memory != nullptr) sys(SYS_madvise, memory, size, MADV_WIPEONFORK);
  return memory;
}

void* allocate_bytes(size_t size) {
  if (size >= kLarge) return map_private(size);
  size = round_up(size, kCacheLine);
  const Locked locked;
  if (g_slab == nullptr || g_slab->used + size > kSlab) {
    auto* slab = static_cast<Slab*>(map_private(kSlab));
    if (slab == nullptr) return nullptr;
    slab->used = kCacheLine;
    publish(g_slab, slab);
  }
  g_slab->used += size;
  return reinterpret_cast<char*>(g_slab) + g_slab->used - size;
}

void populate(void* memory, size_t size) {
  if (size >= kLarge) sys(SYS_madvise, memory, size, kPopulateWrite);
}

bool is_emulated() {
  constexpr int kNoSuchAdvice = 0x7fff;
  return sys(SYS_madvise, 0, 0, kNoSuchAdvice) == 0;
}

void release_bytes(void* memory, size_t size) {
  if (memory != nullptr && size >= kLarge) sys(SYS_munmap, memory, size);
}

std::string_view keep(std::string_view text) {
  char* copy = allocate<char>(text.size() + 1);
  if (copy == nullptr) return "";
  __builtin_memcpy(copy, text.data(), text.size());
  return {copy, text.size()};
}

}  // namespace xraykit::runtime
