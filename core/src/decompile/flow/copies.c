// The compiler writes a function's last few instructions in the place of a jump to them. This finds
// those copies.
#include "decompile/flow/flow.h"

enum { MAX_TAIL = 6, MAX_TAILS_COMPARED = 24, MAX_SKIPPED = 64 };

bool same_operation(const Code *code, uint32_t one, uint32_t other) {
  const Instr *a = code_at(code, one), *b = code_at(code, other);
  const OpInfo *info = code_info(code, one), *others = code_info(code, other);
  if (info->operand == OPERAND_LOCAL && others->operand == OPERAND_LOCAL && info->push_count &&
      info->access != ACCESS_TAKE)
    return others->push_count && others->access != ACCESS_TAKE &&
           a->arg == b->arg; // checked, borrowed or plain
  if (a->op != b->op || a->flags != b->flags)
    return false;
  if (info->operand == OPERAND_CONSTANT || info->operand == OPERAND_NAME)
    return object_same(a->value, b->value);
  return op_has_target(info) || a->arg == b->arg;
}

static bool is_end(const Code *code, uint32_t index) {
  return code_info(code, index)->flow >= FLOW_RETURN;
}

bool same_stack(const Slot *a, const Slot *b) {
  for (unsigned steps = 0; a != b && a->depth && steps < MAX_SKIPPED;
       steps++, a = a->below, b = b->below)
    if (a->depth != b->depth || !slot_same_value(a, b))
      return false;
  return a == b || (!a->depth && !b->depth);
}

static void match_tails(FlowGraph *flow, uint32_t copy, uint32_t model) {
  const Code *code = flow->code;
  const Slot *const *before = flow->stacks->before;
  uint32_t longest = NONE;
  for (uint32_t back = 0; back < MAX_TAIL && back <= model; back++) {
    uint32_t a = copy - back, b = model - back;
    if (!before[a] || !before[b] || (back && code_info(code, a)->flow != FLOW_NEXT) ||
        !same_operation(code, a, b) ||
        !position_same(code_at(code, a)->position, code_at(code, b)->position) ||
        region_at(flow, a) != region_at(flow, b))
      break;
    if (same_stack(before[a], before[b]) && code_group_start(code, a) == a)
      longest = back;
  }
  if (longest != NONE)
    flow->stand_ins[copy - longest] = model - longest;
}

void tails_find(FlowGraph *flow) {
  uint32_t recent[MAX_TAILS_COMPARED];
  uint32_t count = 0;
  for (uint32_t i = 0; i < flow->code->instrs.count; i++) {
    if (!flow->stacks->before[i] || !is_end(flow->code, i) || code_op(flow->code, i) == OP_RERAISE)
      continue;
    uint32_t model = NONE;
    for (uint32_t nth = 0; nth < count && nth < MAX_TAILS_COMPARED; nth++)
      if (position_same(code_at(flow->code, i)->position,
                        code_at(flow->code, recent[nth])->position) &&
          (!flow->turns || flow->turns[i] == flow->turns[recent[nth]]) &&
          region_at(flow, i) == region_at(flow, recent[nth]))
        model = recent[nth];
    if (model == NONE)
      recent[count++ % MAX_TAILS_COMPARED] = i;
    else
      match_tails(flow, i, model);
  }
}
