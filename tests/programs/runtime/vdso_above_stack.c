// Makes the program believe that the vDSO lies just above its stack, as it can on kernels up to 6.8.
#include <elf.h>

static void move_vdso(int argc, char** argv, char** variables) {
  (void)argc, (void)argv;
  while (*variables) variables++;
  for (Elf64_auxv_t* entry = (Elf64_auxv_t*)(variables + 1); entry->a_type != AT_NULL; entry++)
    if (entry->a_type == AT_SYSINFO_EHDR) entry->a_un.a_val = ((unsigned long)&entry & ~4095UL) + 5 * 4096;
}

__attribute__((used, section(".preinit_array"))) static void (*hook)(int, char**, char**) = move_vdso;
