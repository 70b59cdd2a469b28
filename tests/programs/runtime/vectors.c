// Passes and returns vectors of the widest kind through calls that reach every slow path. With HANDLER, an
// XRay handler that wipes the vector registers runs around each call.
#include <stdint.h>

#ifdef __AVX512F__
typedef double Wide __attribute__((vector_size(64)));
#else
typedef double Wide __attribute__((vector_size(32)));
#endif
enum { kLanes = sizeof(Wide) / sizeof(double) };

__attribute__((noinline)) Wide sum(int depth, Wide a, Wide b, Wide c, Wide d, Wide e, Wide f, Wide g,
                                   Wide h) {
  if (depth == 0) return a + b + c + d + e + f + g + h;
  volatile Wide rest = sum(depth - 1, b, c, d, e, f, g, h, a);
  return rest;
}

#ifdef HANDLER
int __xray_set_handler(void (*handler)(int32_t, int));
int __xray_patch(void);
static volatile int handled;
static void wipe(int32_t id, int type) {
  handled = id + type;
  __asm__ volatile("vzeroall" ::: "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7");
}
#endif

int main(void) {
#ifdef HANDLER
  __xray_set_handler(wipe);
  __xray_patch();
#endif
  Wide v;
  for (int lane = 0; lane < kLanes; lane++) v[lane] = lane + 1;
  for (int depth = 0; depth < 600; depth++) {
    const Wide total = sum(depth, v, v * 2, v * 3, v * 4, v * 5, v * 6, v * 7, v * 8);
    for (int lane = 0; lane < kLanes; lane++)
      if (total[lane] != 36 * (lane + 1)) return 1;
  }
#ifdef HANDLER
  return handled == 0;
#endif
}
