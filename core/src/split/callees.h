// For nested breaks: which function of the module a call may reach, going by its name.
#pragma once

#include "code/pool.h"
#include "format/functions.h"

typedef struct {
  Pool names;
  Indices first;  // by name: the first function that has it
  uint32_t *next; // by function: the next with the same name, or NONE
  Indices order;  // every function, after those that it holds and, short of circles, may call
} Callees;

bool callees_find(Arena *arena, const Functions *functions, Callees *callees);
// The first plain function of that name, or NONE.
uint32_t callees_named(Callees *callees, const Object *name);
