#include <stdio.h>

int count_vowels(const char* text);
int count_words(const char* text);

int main(int argc, char** argv) {
  char line[80];
  if (argc == 2) return count_vowels("parcel") != 2;
  FILE* file = fopen(argv[2], "r");
  const int is_right = file != NULL && fgets(line, sizeof line, file) != NULL && count_words(line) == 3;
  if (file != NULL) fclose(file);
  return !is_right;
}
