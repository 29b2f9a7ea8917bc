#include "decompile/statements/pattern_machine.h"

enum { MAX_STEPS = 4000, MAX_TAIL = 12, MAX_IDLE = 16 };

static bool spend(PatternMachine *machine, uint32_t steps) {
  machine->is_spoilt |= machine->flow->budget < steps || !arena_ok(machine->flow->arena);
  if (!machine->is_spoilt)
    machine->flow->budget -= steps;
  return !machine->is_spoilt;
}

Part *part_new(PatternMachine *machine) {
  Part *part = NEW(machine->flow->arena, Part, 1);
  machine->is_spoilt |= !part;
  return part ? part : &machine->spare;
}

void cursor_push(PatternMachine *machine, Cursor *cursor, Part *part) {
  Pile *pile = spend(machine, 1) ? NEW(machine->flow->arena, Pile, 1) : NULL;
  if (pile) {
    *pile = (Pile){part, cursor->pile, cursor_depth(*cursor) + 1};
    cursor->pile = pile;
  }
}

Part *cursor_pop(PatternMachine *machine, Cursor *cursor) {
  Part *top = cursor_top(*cursor);
  machine->is_spoilt |= !cursor->pile;
  cursor->pile = cursor->pile ? cursor->pile->below : NULL;
  return top;
}

// ---- Moving the stack ----

// How many slots the instruction copies from, swaps or rotates. 0 for any other.
static uint32_t reach_of(const Instr *instr) {
  switch (instr->op) {
  case OP_DUP_TOP:
    return 1;
  case OP_ROT_TWO:
    return 2;
  case OP_ROT_THREE:
    return 3;
  case OP_ROT_FOUR:
    return 4;
  case OP_ROT_N:
  case OP_SWAP:
  case OP_COPY:
    return instr->arg;
  default:
    return 0;
  }
}

static void shuffle(PatternMachine *machine, Cursor *cursor, Op op, uint32_t reach) {
  Cursor rest = *cursor;
  Part **moved = spend(machine, reach) ? TAKE(machine->flow->arena, Part *, reach) : NULL;
  if (!moved)
    return;
  for (uint32_t i = 0; i < reach; i++) // from the top down
    moved[i] = cursor_pop(machine, &rest);
  if (op == OP_COPY || op == OP_DUP_TOP) {
    cursor_push(machine, cursor, moved[reach - 1]);
    return;
  }
  *cursor = rest;
  cursor_push(machine, cursor, moved[0]);
  if (op == OP_SWAP)
    moved[0] = moved[reach - 1];
  for (uint32_t i = reach - 1; i > 0; i--)
    cursor_push(machine, cursor, moved[op == OP_SWAP ? i - 1 : i]);
}

// Where it goes on, for an instruction that does nothing else. Otherwise NONE.
static uint32_t after_idle(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  if (op == OP_NOP || op == OP_NOT_TAKEN)
    return index + 1;
  return op != OP_INVALID && code_info(code, index)->flow == FLOW_JUMP
             ? code_at(code, index)->target
             : NONE;
}

bool cursor_step(PatternMachine *machine, Cursor *cursor) {
  const Code *code = machine->flow->code;
  if (cursor->at >= code->instrs.count || !spend(machine, 1))
    return false;
  const Instr *instr = code_at(code, cursor->at);
  uint32_t reach = reach_of(instr), next = after_idle(code, cursor->at);
  if (instr->op == OP_POP_TOP && cursor->pile)
    cursor_pop(machine, cursor);
  else if (reach && reach <= cursor_depth(*cursor))
    shuffle(machine, cursor, instr->op, reach);
  else if (next == NONE)
    return false;
  cursor->at = next == NONE ? cursor->at + 1 : next;
  return true;
}

// With the subject gone, what follows is no part of the pattern.
Cursor cursor_settled(PatternMachine *machine, Cursor cursor) {
  for (unsigned steps = 0; steps < MAX_STEPS && cursor.pile && cursor_step(machine, &cursor);
       steps++)
    ;
  return cursor;
}

static uint32_t past_idle(const Code *code, uint32_t index) {
  for (unsigned steps = 0; steps < MAX_IDLE && after_idle(code, index) != NONE; steps++)
    index = after_idle(code, index);
  return index;
}

const Instr *cursor_peek(PatternMachine *machine, Cursor cursor) {
  static const Instr NOTHING = {OP_INVALID};
  const FlowGraph *flow = machine->flow;
  uint32_t index = past_idle(flow->code, cursor.at);
  if (index >= flow->code->instrs.count || !flow->stacks->before[index] || machine->is_spoilt)
    return &NOTHING;
  bool is_beside = stacks_handler_target(flow->stacks, index) == machine->handler;
  return is_beside || code_info(flow->code, index)->condition ? code_at(flow->code, index)
                                                              : &NOTHING;
}

const Instr *cursor_take(PatternMachine *machine, Cursor *cursor, Op op) {
  const Instr *instr = cursor_peek(machine, *cursor);
  if (instr->op != op || op == OP_INVALID)
    return NULL;
  cursor->at = past_idle(machine->flow->code, cursor->at) + 1;
  return instr;
}

// ---- Meeting ----

static bool same_instruction(const Code *code, uint32_t one, uint32_t other) {
  const Instr *a = code_at(code, one), *b = code_at(code, other);
  Operand operand = code_info(code, one)->operand;
  if (a->op != b->op || a->flags != b->flags)
    return false;
  return operand == OPERAND_CONSTANT || operand == OPERAND_NAME ? object_same(a->value, b->value)
                                                                : a->arg == b->arg;
}

// The compiler copies a few last instructions into the place of a jump to them. Two cases can have
// the same body too, but on lines of their own.
static bool is_same_tail(const PatternMachine *machine, uint32_t one, uint32_t other) {
  const FlowGraph *flow = machine->flow;
  const Code *code = flow->code;
  for (unsigned steps = 0; steps < MAX_TAIL; steps++, one++, other++) {
    if (are_written_apart(flow, one, other))
      return false;
    one = past_idle(code, one);
    other = past_idle(code, other);
    if (one == other)
      return true;
    if (one >= code->instrs.count || other >= code->instrs.count ||
        are_written_apart(flow, one, other) || op_has_target(code_info(code, one)) ||
        !same_instruction(code, one, other) ||
        stacks_handler_target(flow->stacks, one) != stacks_handler_target(flow->stacks, other))
      return false;
    if (code_info(code, one)->flow != FLOW_NEXT)
      return true;
  }
  return false;
}

static Cursor merged(PatternMachine *machine, Cursor first, Cursor second) {
  uint32_t count = 0;
  Part **parts = TAKE(machine->flow->arena, Part *, cursor_depth(first));
  while (parts && first.pile != second.pile && spend(machine, 1)) {
    Part *one = cursor_pop(machine, &first), *other = cursor_pop(machine, &second);
    parts[count] = one == other ? one : part_new(machine);
    if (one != other)
      *parts[count] = (Part){{one, other}};
    count++;
  }
  while (count)
    cursor_push(machine, &first, parts[--count]);
  return first;
}

// Between a pattern's tests no way takes a value and puts it back, so the deeper one is behind.
bool cursors_meet(PatternMachine *machine, Cursor first, Cursor second, Cursor *met) {
  for (unsigned steps = 0; steps < MAX_STEPS && !machine->is_spoilt; steps++) {
    uint32_t depth = cursor_depth(first), other = cursor_depth(second);
    if (depth == other && is_same_tail(machine, first.at, second.at)) {
      *met = merged(machine, first, second);
      return !machine->is_spoilt;
    }
    const Code *code = machine->flow->code;
    first.at = past_idle(code, first.at);
    second.at = past_idle(code, second.at);
    bool first_is_behind = depth > other || (depth == other && first.at < second.at);
    if (!cursor_step(machine, first_is_behind ? &first : &second) &&
        (depth != other || !cursor_step(machine, first_is_behind ? &second : &first)))
      return false;
  }
  return false;
}
