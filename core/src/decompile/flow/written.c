// Jumps lead to the same places whether the source said `continue` or had an else. Positions tell
// the two apart: a statement that the source had starts after what comes before it. This only
// chooses between texts that do the same.
#include "decompile/flow/flow.h"

#include "code/generated_names.h"

#include <string.h>

enum { MAX_LEFT = 20 }; // instructions that leave blocks, on one line

static bool starts_after(Position later, Position earlier) {
  return later.line > earlier.line ||
         (later.line == earlier.line && earlier.column >= 0 && later.column >= earlier.end_column);
}

// Of a position on one line. 0 where that is unknown.
static int32_t width_of(Position position) {
  bool is_known = position.column >= 0 && position.line == position.end_line;
  return is_known ? position.end_column - position.column : 0;
}

static bool has_width(Position position, const char *word) {
  return width_of(position) == (int32_t)strlen(word);
}

// Indents are even, so what starts a line at an odd column follows a `return `.
static bool is_returned_value(const FlowGraph *flow, uint32_t index) {
  Position position = code_at(flow->code, index)->position;
  return position.column % 2 && position.line > code_at(flow->code, index - 1)->position.line;
}

static bool leaves_block(const FlowGraph *flow, uint32_t index) {
  Op op = code_op(flow->code, index);
  const Slot *top = flow->stacks->before[index]; // NULL where it cannot be reached
  return op == OP_NOP || op == OP_POP_BLOCK || op == OP_POP_EXCEPT || op == OP_POP_ITER ||
         (op == OP_POP_TOP && top && top->kind != SLOT_VALUE);
}

static bool follows_test(const FlowGraph *flow, uint32_t index) {
  return !flow->is_joined[index] && (code_op(flow->code, index - 1) == OP_NOT_TAKEN ||
                                     code_info(flow->code, index - 1)->flow == FLOW_BRANCH);
}

// Without columns, `if x: break` shows in its layout alone: the test skips nothing but that.
static bool is_body_on_one_line(const FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  uint32_t end = index;
  if (code->version->line_style != LINES_ONLY || !code_info(code, index - 1)->negated ||
      flow->is_joined[index] || flow->is_comprehension ||
      code_at(code, index)->origin == code_at(code, index - 1)->origin) // peel.c has added it
    return false;
  while (end < index + MAX_LEFT && leaves_block(flow, end))
    end++;
  end += loads_none(flow, end);
  return code_at(code, index - 1)->target == end + 1 &&
         (code_info(code, end)->flow == FLOW_JUMP || code_info(code, end)->flow == FLOW_RETURN);
}

static bool starts_statement(const FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  if (!index || (top->depth && top->kind == SLOT_VALUE) || code_at(flow->code, index)->purpose ||
      flow->jumped[index] & JUMPED_FROM_ITS_PLACE)
    return false;
  return starts_after(code_at(flow->code, index)->position,
                      code_at(flow->code, index - 1)->position) ||
         is_body_on_one_line(flow, index);
}

// ---- break, continue and pass ----

// Without columns, a line that only leaves blocks and jumps is one of the three.
static unsigned written_on_line(const FlowGraph *flow, uint32_t index) {
  int32_t line = code_at(flow->code, index)->position.line;
  uint32_t end = index;
  while (end < index + MAX_LEFT && leaves_block(flow, end) &&
         (code_at(flow->code, end)->position.line == line ||
          (code_op(flow->code, end) == OP_POP_BLOCK &&
           code_at(flow->code, end)->position.line < line)))
    end++;
  if (flow->stacks->before[end]->kind == SLOT_WITH_EXIT && loads_none(flow, end) &&
      code_at(flow->code, end)->position.line < line)
    return WRITTEN_JUMP | WRITTEN_PERHAPS;
  const Instr *jump = code_at(flow->code, end);
  bool is_at_tail = flow->stand_ins[end] != NONE ||
                    (flow->is_joined[end] && !(flow->jumped[end] & JUMPED_BACK_TO));
  if (end > index && is_at_tail && jump->position.line > line) // the jump has become a copy
    return WRITTEN_BREAK | WRITTEN_PERHAPS;
  if (jump->position.line != line || code_info(flow->code, end)->flow != FLOW_JUMP)
    return 0;
  if (jump->target <= end)
    return WRITTEN_CONTINUE;
  bool may_be_redirected = is_name_of_part(object_text(flow->code->header.name)); // continues.c
  return (may_be_redirected ? WRITTEN_JUMP : WRITTEN_BREAK) | WRITTEN_PERHAPS;
}

// A copy of the function's last `return None` takes the position of the jump that it replaces.
static bool is_break_that_returns(const FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  if (!has_width(instr->position, "break"))
    return false;
  if (instr->op == OP_RETURN_CONST)
    return instr->value->kind == OBJECT_NONE;
  return code_op(flow->code, index + 1) == OP_RETURN_VALUE && loads_none(flow, index);
}

static unsigned written_jump(const FlowGraph *flow, uint32_t index) {
  Position position = code_at(flow->code, index)->position;
  if (position.column < 0)
    return written_on_line(flow, index);
  if (is_returned_value(flow, index))
    return 0;
  if (has_width(position, "continue"))
    return WRITTEN_CONTINUE;
  if (has_width(position, "break"))
    return WRITTEN_BREAK;
  bool is_skipped = code_info(flow->code, index)->flow == FLOW_JUMP || !flow->is_joined[index + 1];
  return follows_test(flow, index) && is_skipped && has_width(position, "pass") ? WRITTEN_PASS : 0;
}

// ---- return ----

// Without columns, the `pass` that ends a function's last block looks the same, but seldom follows
// a test.
static bool is_return_in_block(FlowGraph *flow, uint32_t index) {
  Position position = code_at(flow->code, index)->position;
  uint32_t load = flow->sites && flow->is_function
                      ? constant_returned_from(flow, index, region_of_jump(flow, index))
                      : NONE;
  if (load == NONE)
    return false;
  const Object *constant = instr_constant(flow->arena, code_at(flow->code, load));
  if (constant && constant->kind != OBJECT_NONE)
    return position.column < 0 ? code_at(flow->code, load)->position.line <= position.line ||
                                     code_op(flow->code, index) == OP_NOP
                               : position.column % 2 || follows_test(flow, index);
  if (position.column < 0)
    return follows_test(flow, index);
  return has_width(position, "return") || is_returned_value(flow, index);
}

// Without columns: the line only leaves blocks, and a test comes before it.
static bool is_body_of_if(const FlowGraph *flow, uint32_t index) {
  const Code *code = flow->code;
  uint32_t first = index;
  while (first > 1 && index - first < MAX_LEFT && leaves_block(flow, first - 1) &&
         code_at(code, first - 1)->position.line == code_at(code, index)->position.line)
    first--;
  return flow->stacks->before[first] && code_info(code, first - 1)->negated &&
         starts_statement(flow, first);
}

bool spells_out_none(const FlowGraph *flow, uint32_t index) {
  Position position = code_at(flow->code, index)->position;
  if (flow->code->header.flags & CO_ASYNC_GENERATOR) // there it is a syntax error
    return false;
  return has_width(position, "None") && (position.column % 2 || follows_test(flow, index));
}

// The compiler gives the `return None` that it adds the position of what comes before.
bool is_written_return(const FlowGraph *flow, uint32_t first, uint32_t index) {
  Position position = code_at(flow->code, index)->position;
  if (flow->is_comprehension || flow->jumped[first] & JUMPED_FROM_ITS_PLACE ||
      is_break_that_returns(flow, first))
    return false;
  if (!first || position.line > code_at(flow->code, first - 1)->position.line)
    return true;
  if (position.column < 0)
    return is_body_of_if(flow, first);
  // `return None` has the position of its None, which is as wide as `pass`.
  bool looks_so = has_width(position, "return") || spells_out_none(flow, first);
  while (looks_so && first > 1 && position_same(position, code_at(flow->code, first - 1)->position))
    first--;
  return looks_so && starts_after(position, code_at(flow->code, first - 1)->position);
}

// ---- while True ----

// On 3.11 it has the position of the whole loop, as has the jump that ends that.
static bool is_constant_test(const FlowGraph *flow, uint32_t index) {
  Position position = code_at(flow->code, index)->position;
  Op next = code_op(flow->code, index + 1);
  return code_op(flow->code, index) == OP_NOP && next != OP_FOR_ITER && next != OP_GET_ANEXT &&
         (position.column < 0 || has_width(position, "True") || has_width(position, "1") ||
          flow->jumped[index + 1] & JUMPED_BACK_FROM_HEADING);
}

// The test is left as a NOP. Where the compiler repeats a loop's test at its end, only a continue
// goes back to that NOP, so one that goes past it belongs to a loop that starts the body.
bool starts_endless_loop(const FlowGraph *flow, uint32_t index) {
  if (!(flow->jumped[index] & JUMPED_BACK_TO))
    return false;
  if (!flow->code->version->repeats_loop_tests)
    return is_constant_test(flow, index);
  return index && is_constant_test(flow, index - 1) &&
         !(flow->jumped[index] & JUMPED_TO_BY_CONTINUE);
}

// ---- Any of them ----

void written_prepare(FlowGraph *flow) {
  const Code *code = flow->code;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *jump = code_at(code, i);
    if (!op_jumps(code_info(code, i)))
      continue;
    if (position_same(jump->position, code_at(code, jump->target)->position))
      flow->jumped[jump->target] |= JUMPED_FROM_ITS_PLACE;
    if (code_info(code, i)->flow == FLOW_JUMP)
      flow->jumped[jump->target] |= JUMPED_TO_ALWAYS;
    if (jump->target > i)
      continue;
    flow->jumped[jump->target] |=
        has_width(jump->position, "continue") ? JUMPED_TO_BY_CONTINUE : JUMPED_BACK_TO;
    if (jump->target && jump->position.line == code_at(code, jump->target - 1)->position.line)
      flow->jumped[jump->target] |= JUMPED_BACK_FROM_HEADING;
  }
}

unsigned written_at(FlowGraph *flow, uint32_t index) {
  if (flow->is_literal || flow->is_plain)
    return 0;
  if (starts_endless_loop(flow, index)) // a copy of a finally is skipped whole
    return finally_ahead(flow, index) ? 0 : WRITTEN_ENDLESS;
  bool jumps = code_info(flow->code, index)->flow == FLOW_JUMP;
  if ((!jumps && !is_break_that_returns(flow, index) && !leaves_block(flow, index)) ||
      !starts_statement(flow, index))
    return 0;
  return is_return_in_block(flow, index) ? WRITTEN_RETURN : written_jump(flow, index);
}

// ---- Layout ----

int32_t clause_line(const FlowGraph *flow, const Region *region) {
  if (region->handler == NONE)
    return INT32_MAX;
  uint32_t heading = handler_start(flow, region);
  int32_t line = code_at(flow->code, heading)->position.line;
  return line > 0 ? line : INT32_MAX;
}

bool is_written_after_clause(const FlowGraph *flow, uint32_t index, const Region *region) {
  return index != NONE && code_at(flow->code, index)->position.line > clause_line(flow, region);
}

bool is_filter_on_own_line(const FlowGraph *flow, uint32_t index) {
  if (index == NONE || !code_info(flow->code, index)->negated)
    return false;
  uint32_t target = code_at(flow->code, index)->target;
  return code_info(flow->code, target)->flow == FLOW_JUMP && !code_at(flow->code, index)->purpose &&
         code_at(flow->code, index)->position.line > code_at(flow->code, target)->position.line;
}

// What the compiler adds by itself has the position of whatever came before it.
static bool has_own_position(const FlowGraph *flow, uint32_t index) {
  if (index >= flow->code->instrs.count || !flow->stacks->before[index])
    return false;
  Flow onward = code_info(flow->code, index)->flow;
  if (is_noise(flow, index) || loads_none(flow, index) || onward != FLOW_NEXT)
    return has_width(code_at(flow->code, index)->position, "pass") &&
           !flow->stacks->before[index]->depth;
  return true;
}

bool are_written_apart(const FlowGraph *flow, uint32_t one, uint32_t other) {
  return has_own_position(flow, one) && has_own_position(flow, other) &&
         code_at(flow->code, one)->position.line != code_at(flow->code, other)->position.line;
}

bool jumps_over_else(const FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  return code_info(flow->code, index)->flow == FLOW_JUMP &&
         code_at(flow->code, index)->target > index + 1 && flow->is_joined[index + 1] &&
         !(top->depth && top->kind == SLOT_VALUE);
}

bool is_turned_round(const FlowGraph *flow, uint32_t index) {
  uint32_t jump = index + 1 + (code_op(flow->code, index + 1) == OP_NOT_TAKEN);
  return code_info(flow->code, index)->negated && code_op(flow->code, jump) == OP_JUMP_BACKWARD &&
         code_at(flow->code, index)->target == jump + 1 && !flow->is_joined[jump] &&
         position_same(code_at(flow->code, index)->position, code_at(flow->code, jump)->position);
}
