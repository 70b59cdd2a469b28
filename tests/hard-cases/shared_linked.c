// A linked library whose constructor and destructor call back into the program, before and after its own.
// expect: probe_lib_init=1 probe_lib_fini=1 probe_lib_entry=100 probe_callback=102
// paths: probe_lib_init;probe_callback=1 main;probe_lib_entry;probe_callback=100 probe_lib_fini;probe_callback=1
// status: 0
// lib: linked
static volatile int sink;

void probe_lib_entry(void);

__attribute__((noinline)) void probe_callback(void) { sink += 1; }

int main(void) {
  for (int i = 0; i < 100; i++) probe_lib_entry();
  return sink != 101;
}
