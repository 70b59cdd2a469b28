#include <string.h>

int count_vowels(const char* text) {
  int count = 0;
  for (; *text != 0; ++text) count += strchr("aeiou", *text) != NULL;
  return count;
}

int count_words(const char* text) {
  int count = 1;
  for (; *text != 0; ++text) count += *text == ' ';
  return count;
}
