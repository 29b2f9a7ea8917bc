// What lives at a break, and the way in which each thing gets across.
#pragma once

#include "analysis/stack.h"

typedef enum {
  CARRY_VALUE,
  CARRY_OPTIONAL, // with a stand-in if it is NULL or unbound
  CARRY_NULL,
  CARRY_LASTI,
  CARRY_HANDLER, // 3.10: in the place of what a handler saved, the exception that it handles
  CARRY_CONTEXT, // in the place of a pending exit, what made the manager
  CARRY_MANAGER, // the same for a manager that is not yet entered
} Carry;

typedef struct {
  Carry how;
  const Slot *slot, *above; // its lowest slot, and the next one up or NULL
  uint32_t width;           // in slots
  uint32_t number, values;  // it travels in that many parameters, from ___stack<number>
  uint32_t recipe;
} StackItem;

typedef struct {
  Carry how;
  uint32_t slot, recipe;
} LocalItem;

typedef struct {
  LIST(StackItem) stack; // from the bottom
  uint32_t depth, stack_values;
  const Block *blocks;
  LIST(LocalItem) locals;
  bool has_optional, has_context;
  bool carries_namespace; // the frame's own dict, where exec() leaves names
} State;
