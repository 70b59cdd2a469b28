#include "primes.h"

#include <string.h>

int main(int argc, char** argv) {
  const char* name = argc > 1 ? argv[1] : "";
  if (strcmp(name, "is_prime") == 0) return is_prime(7919) && !is_prime(1) ? 0 : 1;
  if (strcmp(name, "count_primes") == 0) return count_primes(5000) == 669 ? 0 : 1;
  return 1;
}
