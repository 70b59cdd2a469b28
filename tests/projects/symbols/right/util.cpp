#include "../shared.h"

KEEP static void helper(int x) {  // helper
  sink = sink * 3 + x;
}

KEEP int right() {  // right
  for (int i = 0; i < 3; ++i) helper(7);
  return shared(sink) + 1;
}
