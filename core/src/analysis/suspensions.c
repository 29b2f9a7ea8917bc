#include "analysis/suspensions.h"

// Arguments of CALL_INTRINSIC_1.
enum { STOPITERATION_ERROR = 3, ASYNC_GEN_WRAP = 4 };

static bool is_intrinsic(const Code *code, uint32_t index, uint32_t which) {
  return code_op(code, index) == OP_CALL_INTRINSIC_1 && code_at(code, index)->arg == which;
}

bool converts_stop_iteration(const Code *code, uint32_t index) {
  return is_intrinsic(code, index, STOPITERATION_ERROR);
}

static bool find_plain_yield(const Code *code, Suspension *found) {
  uint32_t before = found->yield - 1;
  if (code_op(code, before) == OP_ASYNC_GEN_WRAP || is_intrinsic(code, before, ASYNC_GEN_WRAP))
    found->first = before;
  if (!version_has(code->version, OP_RESUME))
    return true;
  found->last = found->yield + 1;
  return code_op(code, found->last) == OP_RESUME;
}

// `yield from` gets its iterator by the flags of the running code, so that belongs to it.
static bool find_start_of_delegation(const Code *code, uint32_t sender, Suspension *found) {
  if (sender < 2 || !instr_loads_constant(code_at(code, sender - 1)))
    return false;
  const Instr *before = code_at(code, sender - 2);
  bool fills_loop_slot = before->op == OP_PUSH_NULL || before->op == OP_GET_ITER;
  if (code->version->loop_slots > 1) {
    found->first = sender - 2;
    return fills_loop_slot;
  }
  found->first = before->op == OP_GET_YIELD_FROM_ITER ? sender - 2 : sender - 1;
  return true;
}

static bool find_cleanup(const Stacks *stacks, Suspension *found) {
  const Code *code = stacks->code;
  uint32_t loop_end = found->yield + 2;
  found->cleanup = stacks_handler_target(stacks, found->yield);
  if (code_op(code, found->cleanup) != OP_CLEANUP_THROW ||
      code_op(code, found->last) != OP_END_SEND)
    return false;
  if (found->cleanup == loop_end + 1)
    return found->last == loop_end + 2;
  uint32_t back = found->cleanup + 1;
  return found->last == loop_end + 1 && back < code->instrs.count &&
         code_info(code, back)->flow == FLOW_JUMP && code_at(code, back)->target == found->last;
}

static bool find_send_loop(const Stacks *stacks, Suspension *found) {
  const Code *code = stacks->code;
  uint32_t loop_end = found->yield + 2;
  found->send = found->yield - 1;
  if (!find_start_of_delegation(code, found->send, found) ||
      code_op(code, found->yield + 1) != OP_RESUME ||
      code_op(code, loop_end) != OP_JUMP_BACKWARD_NO_INTERRUPT ||
      code_at(code, loop_end)->target != found->send)
    return false;
  uint32_t target = code_at(code, found->send)->target;
  if (!version_has(code->version, OP_END_SEND)) {
    found->last = loop_end;
    return target == loop_end + 1;
  }
  found->last = target;
  return find_cleanup(stacks, found);
}

static bool find_sequence(const Stacks *stacks, Suspension *found) {
  const Code *code = stacks->code;
  if (code_op(code, found->yield) == OP_YIELD_FROM)
    return find_start_of_delegation(code, found->yield, found);
  if (code_op(code, found->yield - 1) == OP_SEND)
    return find_send_loop(stacks, found);
  return find_plain_yield(code, found);
}

static bool add(Arena *arena, const Code *code, Suspensions *suspensions, const Suspension *found) {
  if (!suspensions->number_of)
    suspensions->number_of = arena_nones(arena, code->instrs.count);
  if (!suspensions->number_of)
    return false;
  uint32_t number = suspensions->list.count;
  for (uint32_t i = found->first; i <= found->last; i++)
    suspensions->number_of[i] = number;
  if (found->cleanup != NONE)
    suspensions->number_of[found->cleanup] = suspensions->number_of[found->cleanup + 1] = number;
  return APPEND(arena, suspensions->list, *found);
}

bool suspensions_find(Arena *arena, const Stacks *stacks, Suspensions *suspensions) {
  const Code *code = stacks->code;
  *suspensions = (Suspensions){0};
  for (uint32_t i = 0; code->header.flags & CO_SUSPENDS && i < code->instrs.count; i++) {
    if (!code_info(code, i)->suspends || !stacks->before[i])
      continue;
    Suspension found = {.first = i, .last = i, .yield = i, .send = NONE, .cleanup = NONE};
    if (!find_sequence(stacks, &found))
      return fail(arena->error, ERROR_REFUSED, code_at(code, i)->origin,
                  "it suspends by a sequence of instructions that the compiler does not write");
    if (!add(arena, code, suspensions, &found))
      return false;
  }
  return true;
}

void suspensions_widen(const Code *code, Suspensions *suspensions) {
  for (uint32_t number = 0; number < suspensions->list.count; number++) {
    Suspension *suspension = &suspensions->list.items[number];
    uint32_t before = suspension->first - 1;
    if (code_op(code, before) == OP_GET_AWAITABLE && code_group_start(code, before) == before) {
      suspension->first = before;
      suspensions->number_of[before] = number;
    }
  }
}

const Suspension *suspension_of(const Suspensions *suspensions, uint32_t index) {
  uint32_t number = suspensions->number_of ? suspensions->number_of[index] : NONE;
  return number == NONE ? NULL : &suspensions->list.items[number];
}

uint32_t suspension_handler(const Stacks *stacks, const Suspension *suspension) {
  uint32_t handler = stacks_handler_target(stacks, suspension_raiser(suspension));
  return converts_stop_iteration(stacks->code, handler) ? NONE : handler;
}
