// Up to 3.13 a while's test stands before the loop and again at its end, and `continue` goes to the
// first. That makes two loops of one, and a resume function enters the inner midway, so peel.c
// would copy all of it. Here each continue of a split's part goes to the second test instead.
#include "decompile/flow/flow.h"

#include "code/generated_names.h"

typedef struct {
  const Stacks *stacks;
  uint64_t budget; // of instructions to look at
} Search;

// Whether the two do the same until they meet. A test can be written either way round.
static bool lead_alike(Search *search, uint32_t one, uint32_t other, unsigned depth) {
  enum { MAX_BRANCHES = 16 };
  const Code *code = search->stacks->code;
  for (; depth < MAX_BRANCHES && search->budget; one++, other++) {
    search->budget--;
    one = past_jumps(code, one);
    other = past_jumps(code, other);
    if (one == other)
      return true;
    const OpInfo *ours = code_info(code, one), *theirs = code_info(code, other);
    bool is_plain_test = ours->negated && theirs->negated;
    bool cannot_raise = is_plain_test && version_has(code->version, OP_TO_BOOL);
    if (!cannot_raise &&
        stacks_handler_target(search->stacks, one) != stacks_handler_target(search->stacks, other))
      return false;
    if (is_plain_test) {
      uint32_t ways[] = {code_at(code, other)->target, other + 1};
      bool is_turned = op_info(code->version, ours->negated)->condition == theirs->condition;
      return (is_turned || ours->condition == theirs->condition) &&
             lead_alike(search, code_at(code, one)->target, ways[is_turned], depth + 1) &&
             lead_alike(search, one + 1, ways[!is_turned], depth + 1);
    }
    if (op_has_target(ours) || !same_operation(code, one, other))
      return false;
    if (ours->flow != FLOW_NEXT)
      return true;
  }
  return false;
}

// Where a jump back to `top` can go instead, which may be `top` itself.
static uint32_t second_test(Search *search, uint32_t top) {
  const Code *code = search->stacks->code;
  const Slot *const *before = search->stacks->before;
  if (code_op(code, top) == OP_NOP) // of `while True`
    return top + 1;
  if (op_has_target(code_info(code, top)) || code_op(code, top) == OP_GET_ANEXT ||
      code_op(code, top) == OP_END_SEND)
    return top;
  for (uint32_t i = top + 1; i < code->instrs.count && search->budget;
       i++, search->budget -= !!search->budget)
    if (before[i] && before[i]->depth == before[top]->depth &&
        position_same(code_at(code, i)->position, code_at(code, top)->position) &&
        code_op(code, i) == code_op(code, top) && lead_alike(search, top, i, 0))
      return i;
  return top;
}

const Code *continues_redirect(Arena *arena, const Stacks *stacks) {
  enum { BUDGET_PER_INSTRUCTION = 64 };
  const Code *code = stacks->code;
  if (!code->version->repeats_loop_tests || !is_name_of_part(object_text(code->header.name)))
    return NULL;
  Search search = {stacks, (uint64_t)BUDGET_PER_INSTRUCTION * code->instrs.count};
  uint32_t *instead = arena_nones(arena, code->instrs.count);
  Code *edited = NULL;
  for (uint32_t i = 0; instead && i < code->instrs.count; i++) {
    uint32_t top = code_at(code, i)->target;
    if (!stacks->before[i] || !op_jumps(code_info(code, i)) || top > i)
      continue;
    if (instead[top] == NONE)
      instead[top] = second_test(&search, top);
    bool is_in_second_test = instead[top] > top + 1 && i >= instead[top] &&
                             code_at(code, i)->position.line == code_at(code, top)->position.line;
    if (instead[top] == top || is_in_second_test)
      continue;
    edited = edited ? edited : code_to_edit(arena, code);
    if (edited)
      edited->instrs.items[i].target = instead[top];
  }
  return edited;
}
