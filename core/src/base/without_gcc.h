// GCC's extensions that the core uses, in plain C. Microsoft's compiler gets this before each file.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline int count_ones(uint64_t bits) {
  int count = 0;
  for (; bits; bits &= bits - 1)
    count++;
  return count;
}

static inline int count_trailing_zeros(uint64_t bits) {
  return count_ones(~bits & (bits - 1));
}

static inline bool product_overflows(size_t a, size_t b, size_t *product) {
  *product = a * b;
  return a && b > SIZE_MAX / a;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __attribute__(attributes)
#define __builtin_popcount count_ones
#define __builtin_popcountll count_ones
#define __builtin_ctz count_trailing_zeros
#define __builtin_ctzll count_trailing_zeros
#define __builtin_mul_overflow product_overflows
// NOLINTEND(bugprone-reserved-identifier)
