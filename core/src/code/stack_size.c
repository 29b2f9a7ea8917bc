#include "code/stack_size.h"

typedef struct {
  const Code *code;
  uint32_t *depth_at; // NONE until reached
  uint32_t *pending;
  uint32_t pending_count, deepest;
} Walk;

// True the first time.
static bool reach(Walk *walk, uint32_t index, int64_t depth) {
  if (index >= walk->code->instrs.count || walk->depth_at[index] != NONE)
    return false;
  depth = depth < 0 || depth > INT32_MAX ? 0 : depth;
  walk->depth_at[index] = (uint32_t)depth;
  if (depth > walk->deepest)
    walk->deepest = (uint32_t)depth;
  return true;
}

static void reach_later(Walk *walk, uint32_t index, int64_t depth) {
  if (reach(walk, index, depth))
    walk->pending[walk->pending_count++] = index;
}

static void follow(Walk *walk, uint32_t index) {
  for (;; index++) {
    const Instr *instr = code_at(walk->code, index);
    const OpInfo *info = code_info(walk->code, index);
    int64_t rest = (int64_t)walk->depth_at[index] - op_pops(info, instr->arg);
    if (instr->handler != NONE) {
      const Handler *handler = &walk->code->handlers.items[instr->handler];
      reach_later(walk, handler->target, (int64_t)handler->depth + handler->lasti + 1);
    }
    if (op_jumps(info))
      reach_later(walk, instr->target, rest + op_pushes(info, instr->arg, true));
    if (!op_falls_through(info) ||
        !reach(walk, index + 1, rest + op_pushes(info, instr->arg, instr_pushes_otherwise(instr))))
      return;
  }
}

static Walk walk_code(Arena *arena, const Code *code) {
  Walk walk = {.code = code,
               .depth_at = arena_nones(arena, code->instrs.count),
               .pending = TAKE(arena, uint32_t, code->instrs.count)};
  if (!walk.depth_at || !walk.pending)
    return (Walk){0};
  reach_later(&walk, 0, code_entry_depth(code));
  while (walk.pending_count)
    follow(&walk, walk.pending[--walk.pending_count]);
  return walk;
}

uint32_t code_stack_size(Arena *arena, const Code *code) {
  return walk_code(arena, code).deepest;
}

const uint32_t *code_stack_depths(Arena *arena, const Code *code) {
  return walk_code(arena, code).depth_at;
}
