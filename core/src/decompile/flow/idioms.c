// Recognises the fixed sequences that the compiler writes around a statement's own code.
#include "decompile/flow/flow.h"

#include "analysis/describe.h"
#include "opcodes/operands.h"

static bool is_op(const FlowGraph *flow, uint32_t index, Op op) {
  return code_op(flow->code, index) == op && flow->stacks->before[index];
}

static bool is_op_with(const FlowGraph *flow, uint32_t index, Op op, uint32_t arg) {
  return is_op(flow, index, op) && code_at(flow->code, index)->arg == arg;
}

static uint32_t past(const FlowGraph *flow, uint32_t index, Op op) {
  return is_op(flow, index, op) ? index + 1 : index;
}

bool is_noise(const FlowGraph *flow, uint32_t index) {
  switch (code_op(flow->code, index)) {
  case OP_NOP:
  case OP_NOT_TAKEN:
  case OP_RESUME:
  case OP_COPY_FREE_VARS:
  case OP_GEN_START:
  case OP_PUSH_NULL:
  case OP_PRECALL:
  case OP_KW_NAMES:
  case OP_POP_TOP:
  case OP_POP_ITER:
  case OP_END_FOR:
  case OP_POP_BLOCK:
  case OP_SETUP_FINALLY:
  case OP_DUP_TOP:
  case OP_DUP_TOP_TWO:
  case OP_ROT_TWO:
  case OP_ROT_THREE:
  case OP_ROT_FOUR:
  case OP_ROT_N:
  case OP_SWAP:
  case OP_COPY:
    return true;
  default:
    return false;
  }
}

static bool loads_none(const FlowGraph *flow, uint32_t index) {
  if (index >= flow->code->instrs.count || !instr_loads_constant(code_at(flow->code, index)))
    return false;
  const Object *value = instr_constant(flow->arena, code_at(flow->code, index));
  return value && value->kind == OBJECT_NONE;
}

uint32_t after_await(const FlowGraph *flow, uint32_t index) {
  bool awaits = is_op(flow, index, OP_GET_AWAITABLE) || is_op(flow, index, OP_GET_ANEXT);
  const Suspension *suspension = awaits ? suspension_of(&flow->suspensions, index + 1) : NULL;
  return suspension && suspension->first == index + 1 ? suspension->last + 1 : NONE;
}

// ---- with ----

uint32_t after_with_entry(const FlowGraph *flow, uint32_t index, bool *is_async) {
  enum { ENTER = 0, EXIT = 1, ASYNC = 2 };
  uint32_t next = index + 1;
  *is_async = is_op(flow, index, OP_BEFORE_ASYNC_WITH);
  if (is_op_with(flow, index, OP_COPY, 1) && is_op(flow, next, OP_LOAD_SPECIAL)) {
    uint32_t way = code_at(flow->code, next)->arg & ASYNC;
    if (!is_op_with(flow, next, OP_LOAD_SPECIAL, way + EXIT) ||
        !is_op_with(flow, next + 1, OP_SWAP, 2) || !is_op_with(flow, next + 2, OP_SWAP, 3) ||
        !is_op_with(flow, next + 3, OP_LOAD_SPECIAL, way + ENTER) ||
        !is_op_with(flow, next + 4, OP_CALL, 0))
      return NONE;
    *is_async = way;
    next += 5;
  } else if (!*is_async && !is_op(flow, index, OP_BEFORE_WITH) &&
             !is_op(flow, index, OP_SETUP_WITH)) {
    return NONE;
  }
  return *is_async ? past(flow, after_await(flow, next), OP_SETUP_ASYNC_WITH) : next;
}

uint32_t after_with_exit(const FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  if (!top->depth || top->kind != SLOT_WITH_EXIT || !loads_none(flow, index))
    return NONE;
  for (uint32_t nth = 1; nth < 3; nth++)
    if (!loads_none(flow, index + nth) && !is_op(flow, index + nth, OP_DUP_TOP))
      return NONE;
  uint32_t call = past(flow, index + 3, OP_PRECALL);
  if (call >= flow->code->instrs.count || !code_info(flow->code, call)->is_call ||
      call_callable(flow->stacks, call)->kind != SLOT_WITH_EXIT)
    return NONE;
  uint32_t next = slot_is_of_async_with(flow->stacks, top) ? after_await(flow, call + 1) : call + 1;
  return is_op(flow, next, OP_POP_TOP) ? next + 1 : NONE;
}

uint32_t after_with_handler(const FlowGraph *flow, uint32_t handler) {
  uint32_t index = past(flow, handler, OP_PUSH_EXC_INFO);
  if (!is_op(flow, index, OP_WITH_EXCEPT_START))
    return NONE;
  const Slot *exit = flow->stacks->before[index];
  while (exit->depth && !(exit->kind == SLOT_WITH_EXIT && exit->holds == HOLDS_OBJECT))
    exit = exit->below;
  uint32_t awaited = after_await(flow, index + 1);
  index = past(flow, awaited == NONE ? index + 1 : awaited, OP_TO_BOOL);
  bool tests =
      is_op(flow, index, OP_POP_JUMP_IF_TRUE) || is_op(flow, index, OP_POP_JUMP_FORWARD_IF_TRUE);
  if (!exit->depth || !tests || !is_op(flow, past(flow, index + 1, OP_NOT_TAKEN), OP_RERAISE))
    return NONE;
  index = code_at(flow->code, index)->target;
  while (flow->stacks->before[index]->depth >= exit->depth) {
    if (!is_op(flow, index, OP_POP_TOP) && !is_op(flow, index, OP_POP_EXCEPT))
      return NONE;
    index++;
  }
  return index;
}

// ---- Handlers ----

uint32_t after_unbinding(const FlowGraph *flow, uint32_t index) {
  static const Op PAIRS[][2] = {{OP_STORE_FAST, OP_DELETE_FAST},
                                {OP_STORE_DEREF, OP_DELETE_DEREF},
                                {OP_STORE_NAME, OP_DELETE_NAME},
                                {OP_STORE_GLOBAL, OP_DELETE_GLOBAL}};
  for (size_t i = 0; i < LENGTH(PAIRS) && loads_none(flow, index); i++)
    if (is_op(flow, index + 1, PAIRS[i][0]) &&
        is_op_with(flow, index + 2, PAIRS[i][1], code_at(flow->code, index + 1)->arg))
      return index + 3;
  return NONE;
}

// An inlined comprehension puts back the variables that it hid.
static uint32_t after_unhiding(const FlowGraph *flow, uint32_t index) {
  uint32_t stores = 0;
  for (;; index++) {
    if (is_op(flow, index, OP_STORE_FAST) &&
        flow->stacks->before[index]->kind == SLOT_SAVED_VARIABLE)
      stores++;
    else if (!is_op(flow, index, OP_SWAP) && !is_op(flow, index, OP_POP_TOP))
      return stores ? index : NONE;
  }
}

uint32_t end_of_tidying(const FlowGraph *flow, uint32_t handler) {
  if (is_op(flow, handler, OP_CLEANUP_THROW) || is_op(flow, handler, OP_END_ASYNC_FOR))
    return handler;
  uint32_t end = after_unbinding(flow, handler);
  if (converts_stop_iteration(flow->code, handler))
    end = handler + 1;
  else if (is_op_with(flow, handler, OP_COPY, 3) && is_op(flow, handler + 1, OP_POP_EXCEPT))
    end = handler + 2;
  else if (end == NONE)
    end = after_unhiding(flow, handler);
  // 3.10 has no other sign that it is not a `finally` with the same two statements.
  bool is_finally =
      !flow->code->version->has_exception_table && is_op_with(flow, end, OP_RERAISE, 0);
  return is_op(flow, end, OP_RERAISE) && !is_finally ? end : NONE;
}

uint32_t after_builtin_shortcut(const FlowGraph *flow, uint32_t index) {
  if (!is_op_with(flow, index, OP_COPY, 1) || !is_op(flow, index + 1, OP_LOAD_COMMON_CONSTANT) ||
      !is_op_with(flow, index + 2, OP_IS_OP, 0) || !is_op(flow, index + 3, OP_POP_JUMP_IF_FALSE))
    return NONE;
  bool is_builtin = !instr_constant(flow->arena, code_at(flow->code, index + 1));
  return is_builtin ? code_at(flow->code, index + 3)->target : NONE;
}
