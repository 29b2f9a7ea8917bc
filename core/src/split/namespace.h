// Where a function reads its locals by name: through locals(), vars(), dir(), eval() or exec().
//
// Up to 3.12 a frame has one dict for this. Each reader brings it up to date, and exec() leaves new
// names in it. A resume function has another dict, so a break between two readers copies the names
// across. That cannot be done while the program holds the dict itself.
#pragma once

#include "analysis/stack.h"
#include "base/bits.h"
#include "rewrite/scope.h"

typedef struct {
  bool is_read; // so every local must cross, and no generated one may show
  // By instruction. NULL unless it is read and the version has such a dict.
  Bits *after_reader, *before_reader;
  Bits *after_keeper; // the program may still hold the dict there
} Namespace;

bool namespace_analyse(Arena *arena, const Stacks *stacks, Scope *scope, Namespace *namespace);
// Whether the dict's names must cross to that instruction; for NONE, to any.
bool namespace_crosses(const Namespace *namespace, const Code *code, uint32_t index);
// The same, and the program may hold the dict.
bool namespace_is_held_across(const Namespace *namespace, const Code *code, uint32_t index);
// Whether the instruction pushes the frame's dict.
bool gives_frame_dict(const Stacks *stacks, const Scope *scope, uint32_t index);
