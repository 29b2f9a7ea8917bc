// Jumps lead to the same places whether the source said `continue` or had an else. Positions tell
// the two apart: a statement that the source had starts after what comes before it. This only
// chooses between texts that do the same.
#include "decompile/flow/flow.h"

#include <string.h>

static bool starts_after(Position later, Position earlier) {
  return later.line > earlier.line ||
         (later.line == earlier.line && earlier.column >= 0 && later.column >= earlier.end_column);
}

// Of a position on one line. 0 where that is unknown.
static int32_t width_of(Position position) {
  bool is_known = position.column >= 0 && position.line == position.end_line;
  return is_known ? position.end_column - position.column : 0;
}

static bool starts_statement(const FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  if (!index || (top->depth && top->kind == SLOT_VALUE) || code_at(flow->code, index)->purpose ||
      flow->has_line_of_jump[index])
    return false;
  return starts_after(code_at(flow->code, index)->position,
                      code_at(flow->code, index - 1)->position);
}

static bool leaves_block(const FlowGraph *flow, uint32_t index) {
  Op op = code_op(flow->code, index);
  return op == OP_NOP || op == OP_POP_BLOCK || op == OP_POP_EXCEPT || op == OP_POP_ITER ||
         (op == OP_POP_TOP && flow->stacks->before[index]->kind != SLOT_VALUE);
}

// Without columns, a line that only leaves blocks and jumps is one of the two.
static unsigned written_on_line(const FlowGraph *flow, uint32_t index) {
  enum { MAX_LEFT = 20 };
  int32_t line = code_at(flow->code, index)->position.line;
  uint32_t end = index;
  while (end < index + MAX_LEFT && leaves_block(flow, end) &&
         (code_at(flow->code, end)->position.line == line ||
          (code_op(flow->code, end) == OP_POP_BLOCK &&
           code_at(flow->code, end)->position.line < line)))
    end++;
  if (flow->stacks->before[end]->kind == SLOT_WITH_EXIT && loads_none(flow, end) &&
      code_at(flow->code, end)->position.line < line)
    return WRITTEN_BREAK | WRITTEN_CONTINUE | WRITTEN_PERHAPS;
  const Instr *jump = code_at(flow->code, end);
  if (jump->position.line != line || code_info(flow->code, end)->flow != FLOW_JUMP)
    return 0;
  return jump->target <= end ? WRITTEN_CONTINUE : WRITTEN_BREAK | WRITTEN_PERHAPS;
}

// A copy of the function's last `return None` takes the position of the jump that it replaces.
static bool is_break_that_returns(const FlowGraph *flow, uint32_t index) {
  const Instr *instr = code_at(flow->code, index);
  if (width_of(instr->position) != (int32_t)strlen("break"))
    return false;
  if (instr->op == OP_RETURN_CONST)
    return instr->value->kind == OBJECT_NONE;
  return code_op(flow->code, index + 1) == OP_RETURN_VALUE && loads_none(flow, index);
}

unsigned written_at(FlowGraph *flow, uint32_t index) {
  bool jumps = code_info(flow->code, index)->flow == FLOW_JUMP;
  bool returns = is_break_that_returns(flow, index);
  if ((!jumps && !returns && !leaves_block(flow, index)) || flow->is_literal ||
      !starts_statement(flow, index))
    return 0;
  const Region *ahead = finally_ahead(flow, index);
  if (ahead && !region_within(region_at(flow, index), ahead)) // left out of its try's range
    return 0;
  Position position = code_at(flow->code, index)->position;
  if (position.column < 0)
    return written_on_line(flow, index);
  if (position.column % 2 && position.line > code_at(flow->code, index - 1)->position.line)
    return 0; // indents are even, so it is the constant of a return, such as False
  if (width_of(position) == (int32_t)strlen("continue"))
    return WRITTEN_CONTINUE;
  if (width_of(position) == (int32_t)strlen("break"))
    return WRITTEN_BREAK;
  bool starts_body = !flow->is_joined[index] && (jumps || !flow->is_joined[index + 1]) &&
                     (code_op(flow->code, index - 1) == OP_NOT_TAKEN ||
                      code_info(flow->code, index - 1)->flow == FLOW_BRANCH);
  return starts_body && width_of(position) == (int32_t)strlen("pass") ? WRITTEN_PASS : 0;
}

// Without columns: the line only leaves blocks, and a test comes before it.
static bool is_body_of_if(const FlowGraph *flow, uint32_t index) {
  enum { MAX_LEFT = 20 };
  const Code *code = flow->code;
  uint32_t first = index;
  while (first > 1 && index - first < MAX_LEFT &&
         code_at(code, first - 1)->position.line == code_at(code, index)->position.line)
    first--;
  return first < index && flow->stacks->before[first] && leaves_block(flow, first) &&
         code_info(code, first - 1)->negated && starts_statement(flow, first);
}

// The compiler gives the `return None` that it adds the position of what comes before.
bool is_written_return(const FlowGraph *flow, uint32_t first, uint32_t index) {
  Position position = code_at(flow->code, index)->position;
  if (flow->is_comprehension || flow->has_line_of_jump[first] || is_break_that_returns(flow, first))
    return false;
  if (!first || position.line > code_at(flow->code, first - 1)->position.line)
    return true;
  if (position.column < 0)
    return is_body_of_if(flow, first);
  // `return None` has the position of its None. That is as wide as `pass`, but indents are even.
  bool looks_so = width_of(position) == (int32_t)strlen("return") ||
                  (width_of(position) == (int32_t)strlen("None") && position.column % 2);
  while (looks_so && first > 1 && position_same(position, code_at(flow->code, first - 1)->position))
    first--;
  return looks_so && starts_after(position, code_at(flow->code, first - 1)->position);
}

// Up to 3.13 a real test is there twice, and reduce.c has made a new stretch of the two.
bool is_written_endless(const FlowGraph *flow, const Stretch *head) {
  uint32_t mark = head->first - (head->first && code_op(flow->code, head->first) != OP_NOP);
  if (flow->stretch_at[head->first] != head || code_op(flow->code, mark) != OP_NOP)
    return false;
  int32_t width = width_of(code_at(flow->code, mark)->position);
  return !version_has(flow->code->version, OP_NOT_TAKEN) ||
         (width && width <= (int32_t)strlen("True"));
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
