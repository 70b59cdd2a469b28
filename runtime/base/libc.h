// The few functions of libc that the runtime cannot do without.
//
// A test may replace any function that is called by name, with `--wrap` or with a definition of its own. So
// these are looked up in libc's own symbol table, and the runtime has no undefined function for a linker to
// bind.
#pragma once

#include <link.h>
#include <pthread.h>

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
  int (*at_exit)(void (*function)(void*), void* argument, void* module);
  int (*visit_modules)(ModuleVisitor visit, void* data);
};

extern Libc g_libc;

// Does nothing, except where link/static_program.cpp replaces it.
void bind_static_libc();

// Fills it in, and returns whether all of it was found.
bool find_libc();

}  // namespace xraykit::runtime
