// Loads each plugin and runs it. A leading "-" closes it again, and "keys" first uses up the inline thread
// keys.
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], "keys") == 0) {
      pthread_key_t key;
      for (int n = 0; n < 40; n++) pthread_key_create(&key, NULL);
      continue;
    }
    const int closes = argv[i][0] == '-';
    void* plugin = dlopen(argv[i] + closes, RTLD_NOW | RTLD_LOCAL);
    int (*run)(void) = plugin ? (int (*)(void))dlsym(plugin, "run") : NULL;
    if (run == NULL || run() != 0 || (closes && dlclose(plugin) != 0)) return 1;
  }
  return 0;
}
