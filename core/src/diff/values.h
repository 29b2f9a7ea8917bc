// Gives each distinct constant or name a number, so that two files' operands compare as integers.
#pragma once

#include "base/map.h"
#include "format/object.h"

typedef struct ValueKey ValueKey;

// All zero but for its arena is empty.
typedef struct {
  Arena *arena;
  Map known; // by object
  ValueKey *keys;
  uint32_t count, capacity;
} Values;

// Two get one number only if no program can tell them apart: 1 is not True, nor 0.0 -0.0.
// Code objects are equal to nothing but themselves. NONE on failure.
uint32_t value_number(Values *values, const Object *object);
