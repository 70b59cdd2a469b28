// The few functions of libc that the runtime cannot do without.
//
// A test may replace any function that is called by name, with `--wrap` or with a definition of its own. So
// these are looked up in libc's own symbol table, and the runtime has no undefined function for a linker to
// bind.
#pragma once

#include <link.h>
#include <pthread.h>
#include <signal.h>

#include "runtime/base/system.h"

namespace xraykit::runtime {

using ModuleVisitor = int (*)(dl_phdr_info* module, size_t size, void* data);

struct Libc {
  int (*create_key)(pthread_key_t* key, void (*destructor)(void*));
  int (*delete_key)(pthread_key_t key);
  int (*set_specific)(pthread_key_t key, const void* value);
  void* (*get_specific)(pthread_key_t key);
  pthread_t (*self)();
  int (*at_fork)(void (*before)(), void (*in_parent)(), void (*in_child)(), void* module);
  int (*at_exit)(void (*function)(void*, int exit_code), void* argument, void* module);
  int (*visit_modules)(ModuleVisitor visit, void* data);
  int* (*errno_location)();
  // The code of these is replaced (failure/fatal_signals.h). Before glibc 2.34, libpthread has a sigaction
  // too.
  int (*sigaction[2])(int signal, const struct sigaction* action, struct sigaction* old);
  int (*sigaltstack)(const stack_t* stack, stack_t* old);
  // What libc printed before it aborted: null, or a size and then the text. A program may lack it.
  const unsigned* const* abort_message;
};

extern Libc g_libc;

// Does nothing, except where link/static_program.cpp replaces it.
void bind_static_libc();

// Fills it in, and returns whether all of it was found.
bool find_libc();

// The loader's list of modules, which can be read without its lock. Null in most static programs.
const link_map* first_module();

// The executable, as the kernel described it.
dl_phdr_info program_module();

}  // namespace xraykit::runtime
