// Private, zeroed memory, from the kernel rather than from the program's allocator.
#pragma once

#include <string_view>

#include "runtime/base/system.h"

namespace xraykit::runtime {

// Each returns null when memory has run out.
void* allocate_bytes(size_t size);
void* map_private(size_t size);
// Pages that a child finds zeroed however it was forked, atfork handlers or not.
void* map_wiped_on_fork(size_t size);
void* map_shared_with_children(size_t size);

// Sets memory aside for when a sandbox allows no more to be mapped.
void set_memory_aside();

// For memory that will soon be touched all over: one call costs less than a fault for each page.
void populate(void* memory, size_t size);

// Whether this is qemu-user or its like, which accepts and ignores any advice about memory.
bool is_emulated();

// Large pieces go back to the kernel. Small ones stay, which bounds the waste as their owners double.
void release_bytes(void* memory, size_t size);

template <typename T>
T* allocate(size_t count = 1) {
  return static_cast<T*>(allocate_bytes(count * sizeof(T)));
}

template <typename T>
void release(T* memory, size_t count) {
  release_bytes(memory, count * sizeof(T));
}

// A copy that lasts, with a NUL after it.
std::string_view keep(std::string_view text);

}  // namespace xraykit::runtime
