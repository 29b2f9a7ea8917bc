// Follows a value back through attribute loads and the module's imports, to its full name.
#pragma once

#include "analysis/stack.h"
#include "rewrite/passes.h"

typedef struct {
  // "torch.amp.autocast" for `amp.autocast` after `from torch import amp`. NULL if it has no name.
  const char *text;
  bool is_own; // it starts with a name that the program binds, and not by an import
} DottedName;

DottedName dotted_name_of(Arena *arena, Scope *scope, const Stacks *stacks, const Slot *slot);
