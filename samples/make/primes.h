#pragma once

int is_prime(int number);

int count_primes(int below);
