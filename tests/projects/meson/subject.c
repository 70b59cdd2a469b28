#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int left(int value);
int right(int value);

static int work(int value) { return left(value) + right(value); }

static void give_up(void) { abort(); }

static void wait_forever(void) {
  const char* marker = getenv("HANG_MARKER");
  FILE* file = marker ? fopen(marker, "w") : NULL;
  if (file) {
    fprintf(file, "%d\n", getpid());
    fclose(file);
  }
  for (;;) pause();
}

/* Usage: subject ENDING COUNT */
int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const char* more = getenv("MORE_WORK");
  for (int round = atoi(argv[2]) + (more ? atoi(more) : 0); round > 0; --round) work(round);
  if (strcmp(argv[1], "abort") == 0) give_up();
  if (strcmp(argv[1], "hang") == 0) wait_forever();
  puts("done");
  return strcmp(argv[1], "pass") == 0 ? 0 : strcmp(argv[1], "skip") == 0 ? 77 : 1;
}
