// Which context managers can be made again, and which `with` blocks are running.
// A recipe is a call, with constant arguments, whose result does nothing but start `with` blocks.
#pragma once

#include "analysis/stack.h"

typedef struct {
  const Stacks *stacks;
  uint32_t *of_local; // by variable: the recipe that is all it ever holds, or NONE
} Recipes;

bool recipes_find(Arena *arena, const Stacks *stacks, Recipes *recipes);
// For the lowest slot of a pending exit: the recipe of its manager, or NONE.
uint32_t recipe_of_exit(const Recipes *recipes, const Slot *exit);
// For the top slot before `next`: its recipe if it is a manager yet to be entered, or NONE.
uint32_t recipe_of_top(const Recipes *recipes, const Slot *top, uint32_t next);
// The name of what the recipe calls, for messages.
const char *recipe_name(const Stacks *stacks, uint32_t recipe);

// Whether the slot is the lowest of a pending exit whose block protects the instruction.
bool with_block_protects(const Stacks *stacks, const Slot *exit, uint32_t index);
// Whether the instruction starts the handler of a `with` block.
bool is_with_handler(const Code *code, uint32_t index);
