static int is_prime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0) return 0;
  return number > 1;
}

static int count_primes_below(int limit) {
  int count = 0;
  for (int number = 0; number < limit; ++number) count += is_prime(number);
  return count;
}

int main(void) { return count_primes_below(100000) == 9592 ? 0 : 1; }
