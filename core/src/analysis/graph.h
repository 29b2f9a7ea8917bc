// The flow graph. A basic block ends at a jump, and wherever the handler changes.
#pragma once

#include "analysis/stack.h"
#include "base/bits.h"

typedef struct {
  uint32_t first, end;          // instructions; `end` is exclusive
  uint32_t next, jump, handler; // basic blocks, or NONE
  bool reachable;
} BasicBlock;

typedef struct {
  const Stacks *stacks;
  LIST(BasicBlock) blocks;
  uint32_t *block_of;      // by instruction
  Indices order;           // the reachable blocks in reverse postorder
  const Bits *interrupted; // instructions before which an exception can arrive; it may be NULL
} Graph;

// `cuts`, if not NULL, names more instructions that should start a block.
Graph *graph_build(Arena *arena, const Stacks *stacks, const Indices *cuts);

enum { MAX_SET_WORDS = 1 << 25 }; // of all the blocks' sets in one analysis
// Reports that limit, and gives NULL.
void *graph_is_too_large(Arena *arena, const Graph *graph);
// An empty set of `words` words for each block.
Bits *graph_sets(Arena *arena, const Graph *graph, uint32_t words);
