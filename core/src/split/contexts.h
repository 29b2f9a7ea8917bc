// Which context managers can be made again, and which `with` blocks are running.
// A recipe is a call whose result does nothing but start `with` blocks, and that can be repeated:
// it has constant arguments or, with `--like`, makes a manager that the release knows.
#pragma once

#include "split/like/release.h"

typedef struct {
  const Stacks *stacks;
  uint32_t *of_local;         // by variable: the recipe that is all it ever holds, or NONE
  const KnownManager **known; // by instruction: what it makes; NULL without `--like`
  bool sets_mode_for_good; // inside a block, it makes one that acts at once, and does not enter it
} Recipes;

bool recipes_find(Arena *arena, const Stacks *stacks, const Release *like, Scope *scope,
                  Recipes *recipes);
// Whether making the manager changes something, so that one not yet entered must cross as it is.
bool recipe_acts_at_once(const Recipes *recipes, uint32_t recipe);
// For any slot: the recipe of the manager that it is, or is the pending exit of, or NONE.
uint32_t recipe_of_slot(const Recipes *recipes, const Slot *slot);
bool has_with_block(const Code *code);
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
