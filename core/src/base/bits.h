#pragma once

#include <stdbool.h>
#include <stdint.h>

// A set of small numbers, as an array of words.
typedef uint64_t Bits;
static inline uint32_t bits_words(uint32_t count) {
  return (count + 63) / 64;
}
static inline bool bits_has(const Bits *bits, uint32_t index) {
  return bits[index / 64] >> (index % 64) & 1;
}
static inline void bits_put(Bits *bits, uint32_t index, bool present) {
  bits[index / 64] = (bits[index / 64] & ~((Bits)1 << index % 64)) | (Bits)present << index % 64;
}

static inline bool bits_within(const Bits *some, const Bits *all, uint32_t words) {
  Bits outside = 0;
  for (uint32_t i = 0; i < words; i++)
    outside |= some[i] & ~all[i];
  return outside == 0;
}

// True if that added anything.
static inline bool bits_unite(Bits *into, const Bits *from, uint32_t words) {
  Bits added = 0;
  for (uint32_t i = 0; i < words; i++) {
    added |= from[i] & ~into[i];
    into[i] |= from[i];
  }
  return added != 0;
}
