// The tests find each function's line by the comment after its opening.
#pragma once

#define KEEP __attribute__((noinline))

extern volatile int sink;

int left();
int right();

__attribute__((always_inline)) inline int inlined(int x) { return x * 3 + sink; }

KEEP inline int shared(int x) {  // shared
  return sink = inlined(x);
}
