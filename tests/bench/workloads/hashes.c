// xxHash over keys of many lengths, which stb_sprintf formats.
#define STB_SPRINTF_IMPLEMENTATION
#define XXH_IMPLEMENTATION
#define XXH_STATIC_LINKING_ONLY
#include <stb/stb_sprintf.h>
#include <xxhash.h>

static volatile XXH64_hash_t sink;

void workload(long rounds) {
  char key[256];
  XXH64_hash_t hash = 1;
  for (long i = 0; i < rounds * 500; i++) {
    const int size = stbsp_snprintf(key, sizeof key, "%*llx/%g", (int)(i % 200), hash, (double)i / 7);
    hash = XXH64(key, size, 0) ^ XXH32(key, size, 0) ^ XXH3_64bits(key, size);
  }
  sink = hash;
}
