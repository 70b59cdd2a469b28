// The library that shared_linked.c links.
static volatile int sink;

__attribute__((weak)) void probe_callback(void);

__attribute__((noinline, constructor)) void probe_lib_init(void) { probe_callback(); sink = 1; }
__attribute__((noinline, destructor)) void probe_lib_fini(void) { probe_callback(); sink = 2; }
__attribute__((noinline)) void probe_lib_entry(void) { probe_callback(); sink = 3; }
