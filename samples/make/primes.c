#include "primes.h"

static int divides(int divisor, int number) { return number % divisor == 0; }

/* Tries every smaller number, which the report shows at once. */
int is_prime(int number) {
  for (int divisor = 2; divisor < number; ++divisor)
    if (divides(divisor, number)) return 0;
  return number > 1;
}

int count_primes(int below) {
  int count = 0;
  for (int number = 0; number < below; ++number) count += is_prime(number);
  return count;
}
