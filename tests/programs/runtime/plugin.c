// A plugin whose function is named by NAME. Its large thread_local would not fit the static TLS block.
static _Thread_local volatile char scratch[1 << 20];

__attribute__((noinline)) void NAME(void) { scratch[0] += 1; }

int run(void) {
  for (int i = 0; i < 100; i++) NAME();
  return 0;
}
