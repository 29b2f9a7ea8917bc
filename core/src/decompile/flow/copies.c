// The compiler writes a function's last few instructions in the place of a jump to them. This finds
// those copies, by their positions. One that starts in the middle of an expression becomes a jump
// again, so that the values meet. Any other only gets a stand-in.
#include "decompile/flow/flow.h"

#include "analysis/transfer.h"

enum { MAX_TAIL = 8, MAX_TAILS_COMPARED = 24, MAX_SLOTS = 64 };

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
  bool counts_handlers = a->op == OP_RESUME || a->op == OP_YIELD_VALUE;
  return op_has_target(info) || counts_handlers || a->arg == b->arg;
}

bool same_stack(const Slot *a, const Slot *b) {
  for (unsigned steps = 0; a != b && a->depth && steps < MAX_SLOTS;
       steps++, a = a->below, b = b->below)
    if (a->depth != b->depth || !slot_same_value(a, b))
      return false;
  return a == b || (!a->depth && !b->depth);
}

// The tails that have been seen last. Each is known by its last instruction.
typedef struct {
  const Stacks *stacks;
  const uint32_t *turns;
  uint32_t recent[MAX_TAILS_COMPARED];
  uint32_t count;
} Tails;

typedef struct {
  uint32_t copy, model; // their first instructions
  uint32_t length;
} Tail;

// Whether the copy can be left at its instruction for the model's.
typedef bool Fits(const Stacks *stacks, uint32_t copy, uint32_t model);

// Two loads that are fused have the position of the first. A hand-over is no copy of another.
static bool is_copy_of(const Stacks *stacks, uint32_t copy, uint32_t model) {
  const Code *code = stacks->code;
  Position ours = code_at(code, copy)->position, theirs = code_at(code, model)->position;
  bool is_in_place = code_info(code, copy)->operand == OPERAND_LOCAL ? ours.line == theirs.line
                                                                     : position_same(ours, theirs);
  return is_in_place && stacks->before[copy] && stacks->before[model] &&
         same_operation(code, copy, model) && !code_info(code, copy)->suspends &&
         !names_generated(code, copy) &&
         stacks_handler_target(stacks, copy) == stacks_handler_target(stacks, model);
}

static Tail common_tail(const Stacks *stacks, uint32_t copy, uint32_t model, Fits *fits) {
  Tail tail = {0};
  for (uint32_t back = 0; back < MAX_TAIL && back <= model; back++) {
    uint32_t a = copy - back, b = model - back;
    if (!is_copy_of(stacks, a, b) || (back && code_info(stacks->code, a)->flow != FLOW_NEXT))
      break;
    if (code_group_start(stacks->code, a) == a && fits(stacks, a, b))
      tail = (Tail){a, b, back + 1};
  }
  return tail;
}

// The longest that ends at the instruction. Its length is 0 if there is none.
static Tail next_tail(Tails *tails, uint32_t index, Fits *fits) {
  const Code *code = tails->stacks->code;
  Tail longest = {0};
  if (!tails->stacks->before[index] || code_info(code, index)->flow < FLOW_RETURN ||
      (code_op(code, index) == OP_RERAISE && code_at(code, index)->arg)) // of a cleanup
    return longest;
  for (uint32_t nth = 0; nth < tails->count && nth < MAX_TAILS_COMPARED; nth++) {
    uint32_t model = tails->recent[nth];
    if (!position_same(code_at(code, index)->position, code_at(code, model)->position) ||
        (tails->turns && tails->turns[index] != tails->turns[model]))
      continue;
    Tail tail = common_tail(tails->stacks, index, model, fits);
    if (tail.length > longest.length ||
        (tail.length == longest.length && tail.model < longest.model))
      longest = tail;
  }
  tails->recent[tails->count++ % MAX_TAILS_COMPARED] = index;
  return longest;
}

// ---- Copies that start with a statement ----

static bool has_same_stack(const Stacks *stacks, uint32_t copy, uint32_t model) {
  return same_stack(stacks->before[copy], stacks->before[model]);
}

void tails_find(FlowGraph *flow) {
  Tails tails = {flow->stacks, flow->turns};
  for (uint32_t i = 0; i < flow->code->instrs.count; i++) {
    Tail tail = next_tail(&tails, i, has_same_stack);
    for (uint32_t nth = 0; nth < tail.length; nth++) {
      uint32_t copy = tail.copy + nth, model = tail.model + nth;
      if (!has_same_stack(flow->stacks, copy, model))
        continue;
      if (flow->sites)
        flow->sites[copy].tail_model = model;
      if (flow->stand_ins[copy] == NONE && (!nth || flow->is_joined[copy]))
        flow->stand_ins[copy] = model;
    }
  }
}

// ---- Copies that start within an expression ----

static bool adds_to_container(Op op) {
  return op == OP_LIST_APPEND || op == OP_LIST_EXTEND || op == OP_SET_ADD || op == OP_SET_UPDATE ||
         op == OP_MAP_ADD || op == OP_DICT_UPDATE;
}

// The value on top has just been computed, or is brought by a jump.
static bool has_fresh_value(const Stacks *stacks, uint32_t index) {
  const Slot *top = stacks->before[index];
  if (!top->depth || top->kind != SLOT_VALUE || top->output == OUTPUT_CAUGHT)
    return false;
  if (top->producer + 1 == index || adds_to_container(code_op(stacks->code, index - 1)))
    return true;
  bool has_left_try =
      stacks_handler_target(stacks, top->producer) != stacks_handler_target(stacks, index - 1);
  if (!top->merge && has_left_try)
    return false;
  return code_op(stacks->code, index - 1) == OP_POP_TOP ||
         (top->merge && top->merge->at == index) ||
         !op_falls_through(code_info(stacks->code, index - 1));
}

// A with's exit is called, and its result dropped, between a value and its return.
static bool follows_call(const Code *code, uint32_t index) {
  return index >= 2 && code_op(code, index - 1) == OP_POP_TOP &&
         code_op(code, index - 2) != OP_SWAP && code_op(code, index - 2) != OP_ROT_TWO &&
         op_falls_through(code_info(code, index - 2));
}

// `return 0` in a block loads its constant after the block's own last statement, and no test.
static bool returns_from_block(const Code *code, uint32_t index) {
  return index >= 2 && code_op(code, index) == OP_RETURN_VALUE &&
         instr_loads_constant(code_at(code, index - 1)) &&
         code_info(code, index - 2)->flow == FLOW_NEXT && code_op(code, index - 2) != OP_NOT_TAKEN;
}

// The two differ at most in such a value, and the instruction is no part of a fixed sequence.
static bool can_meet(const Stacks *stacks, uint32_t copy, uint32_t model) {
  const Code *code = stacks->code;
  const Slot *a = stacks->before[copy], *b = stacks->before[model];
  if (same_stack(a, b))
    return true;
  Op op = code_op(code, copy);
  bool only_moves = op == OP_POP_TOP || op == OP_SWAP || op == OP_ROT_TWO || op == OP_POP_BLOCK;
  bool calls_exit = a->depth && a->below->kind == SLOT_WITH_EXIT;
  bool may_unbind = code_info(code, copy)->flow == FLOW_NEXT &&
                    code_info(code, copy + 1)->access == ACCESS_DELETE;
  return model && has_fresh_value(stacks, copy) && has_fresh_value(stacks, model) && !only_moves &&
         !may_unbind && !calls_exit && !follows_call(code, copy) &&
         !(returns_from_block(code, copy) && returns_from_block(code, model)) && op != OP_RESUME &&
         a->depth == b->depth && same_stack(a->below, b->below) &&
         (!stacks->blocks || stacks->blocks[copy] == stacks->blocks[model]);
}

const Code *tails_merge(Arena *arena, const Stacks *stacks, const uint32_t *turns) {
  const Code *code = stacks->code;
  Tails tails = {stacks, turns};
  Code *merged = NULL;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Tail tail = next_tail(&tails, i, can_meet);
    if (!tail.length || has_same_stack(stacks, tail.copy, tail.model))
      continue;
    merged = merged ? merged : code_to_edit(arena, code);
    if (!merged)
      break;
    Instr *first = &merged->instrs.items[tail.copy];
    *first = (Instr){OP_JUMP_FORWARD, .target = tail.model, .handler = NONE,
                     .origin = first->origin, .position = NO_POSITION};
  }
  return merged;
}
