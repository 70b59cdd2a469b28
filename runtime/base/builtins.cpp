#include <cstddef>
#include <cstdint>

namespace {

using Word [[gnu::may_alias, gnu::aligned(1)]] = uint64_t;

// Keeps the compiler from turning a loop back into a call of the function that it implements.
inline void keep_loop() { asm volatile(""); }

}  // namespace

extern "C" {

void* xraykit_memmove(void* destination, const void* source, size_t size) {
  auto* to = static_cast<char*>(destination);
  const auto* from = static_cast<const char*>(source);
  if (to > from && to < from + size) {
    for (; size-- > 0; keep_loop()) to[size] = from[size];
    return destination;
  }
  size_t i = 0;
  for (; i + sizeof(Word) <= size; i += sizeof(Word), keep_loop())
    *reinterpret_cast<Word*>(to + i) = *reinterpret_cast<const Word*>(from + i);
  for (; i < size; ++i, keep_loop()) to[i] = from[i];
  return destination;
}

void* xraykit_memset(void* destination, int value, size_t size) {
  auto* to = static_cast<char*>(destination);
  size_t i = 0;
  for (; i + sizeof(Word) <= size; i += sizeof(Word), keep_loop())
    *reinterpret_cast<Word*>(to + i) = static_cast<uint8_t>(value) * uint64_t{0x0101010101010101};
  for (; i < size; ++i, keep_loop()) to[i] = static_cast<char>(value);
  return destination;
}

int xraykit_memcmp(const unsigned char* a, const unsigned char* b, size_t size) {
  for (size_t i = 0; i < size; ++i, keep_loop())
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

const void* xraykit_memchr(const unsigned char* bytes, int value, size_t size) {
  for (size_t i = 0; i < size; ++i, keep_loop())
    if (bytes[i] == static_cast<unsigned char>(value)) return bytes + i;
  return nullptr;
}

size_t xraykit_strlen(const char* text) {
  size_t size = 0;
  for (; text[size] != '\0'; keep_loop()) ++size;
  return size;
}

}  // extern "C"
