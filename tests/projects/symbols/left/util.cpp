#include "../shared.h"

KEEP static void helper(int x) {  // helper
  sink = sink * 2 + x;
}

KEEP int left() {  // left
  for (int i = 0; i < 2; ++i) helper(7);
  return shared(sink) + 1;
}
