// Recognises the fixed sequences that the compiler writes around a statement's own code.
#include "decompile/flow/flow.h"

#include "analysis/describe.h"
#include "decompile/tree/identifiers.h"
#include "decompile/tree/namesakes.h"
#include "opcodes/operands.h"
#include "rewrite/emit_blocks.h"

static bool is_op(const FlowGraph *flow, uint32_t index, Op op) {
  return code_op(flow->code, index) == op && flow->stacks->before[index];
}

static bool is_op_with(const FlowGraph *flow, uint32_t index, Op op, uint32_t arg) {
  return is_op(flow, index, op) && code_at(flow->code, index)->arg == arg;
}

// Nothing else leads into those instructions, nor brings another value there.
static bool is_unbroken(const FlowGraph *flow, uint32_t first, uint32_t end) {
  for (uint32_t i = first + 1; i < end; i++)
    if (flow->is_joined[i])
      return false;
  return true;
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

bool code_loads_none(Arena *arena, const Code *code, uint32_t index) {
  if (index >= code->instrs.count || !instr_loads_constant(code_at(code, index)))
    return false;
  const Object *value = instr_constant(arena, code_at(code, index));
  return value && value->kind == OBJECT_NONE;
}

uint32_t past_jumps(const Code *code, uint32_t index) {
  enum { MAX_STEPS = 16 };
  for (unsigned steps = 0; steps < MAX_STEPS && index < code->instrs.count; steps++) {
    if (code_info(code, index)->flow == FLOW_JUMP)
      index = code_at(code, index)->target;
    else if (code_op(code, index) == OP_NOP || code_op(code, index) == OP_NOT_TAKEN)
      index++;
    else
      break;
  }
  return index;
}

bool puts_back(const FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  return code_op(flow->code, index) == OP_STORE_FAST && top->kind == SLOT_SAVED_VARIABLE &&
         !top->merge && code_at(flow->code, top->producer)->arg == code_at(flow->code, index)->arg;
}

bool unhides(const FlowGraph *flow, uint32_t index) {
  return puts_back(flow, index) && !flow->is_spelt[flow->stacks->before[index]->producer];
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

uint32_t after_with_exit(FlowGraph *flow, uint32_t index) {
  const Slot *top = flow->stacks->before[index];
  if (!top->depth || top->kind != SLOT_WITH_EXIT || top->merge || !loads_none(flow, index) ||
      !region_of_exit(flow, top->producer))
    return NONE;
  for (uint32_t nth = 1; nth < 3; nth++)
    if (!loads_none(flow, index + nth) && !is_op(flow, index + nth, OP_DUP_TOP))
      return NONE;
  uint32_t call = past(flow, index + 3, OP_PRECALL);
  if (call >= flow->code->instrs.count || !code_info(flow->code, call)->is_call ||
      call_callable(flow->stacks, call)->kind != SLOT_WITH_EXIT)
    return NONE;
  bool is_async = slot_is_of_async_with(flow->stacks, top);
  uint32_t next = is_async ? after_await(flow, call + 1) : call + 1;
  return is_op(flow, next, OP_POP_TOP) && is_unbroken(flow, index, is_async ? call + 1 : next + 1)
             ? next + 1
             : NONE;
}

const Slot *exit_of_handler(const FlowGraph *flow, uint32_t handler) {
  const Slot *kept = kept_stack(flow->stacks, handler);
  return kept->depth ? slot_below(kept, with_exit_slots(flow->code->version) - 1) : kept;
}

uint32_t after_with_handler(const FlowGraph *flow, uint32_t handler) {
  uint32_t index = past(flow, handler, OP_PUSH_EXC_INFO);
  if (!is_op(flow, index, OP_WITH_EXCEPT_START) || !has_whole_cleanup(flow, index))
    return NONE;
  const Slot *exit = exit_of_handler(flow, handler);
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

bool has_whole_cleanup(const FlowGraph *flow, uint32_t index) {
  uint32_t handler = stacks_handler_target(flow->stacks, index);
  return !flow->code->version->has_exception_table || handler == NONE || is_cleanup(flow, handler);
}

uint32_t after_unbinding(const FlowGraph *flow, uint32_t index) {
  static const Op PAIRS[][2] = {{OP_STORE_FAST, OP_DELETE_FAST},
                                {OP_STORE_DEREF, OP_DELETE_DEREF},
                                {OP_STORE_NAME, OP_DELETE_NAME},
                                {OP_STORE_GLOBAL, OP_DELETE_GLOBAL}};
  for (size_t i = 0; i < LENGTH(PAIRS) && loads_none(flow, index); i++)
    if (is_op(flow, index + 1, PAIRS[i][0]) &&
        is_op_with(flow, index + 2, PAIRS[i][1], code_at(flow->code, index + 1)->arg))
      return is_unbroken(flow, index, index + 3) ? index + 3 : NONE;
  return NONE;
}

uint32_t end_of_unbinding_handler(const FlowGraph *flow, uint32_t handler) {
  uint32_t end = after_unbinding(flow, handler);
  // 3.10 has no other sign that it is not a `finally` with the same two statements.
  return is_op_with(flow, end, OP_RERAISE, 1) ? end : NONE;
}

bool is_cleanup(const FlowGraph *flow, uint32_t handler) {
  return is_op_with(flow, handler, OP_COPY, 3) && is_op(flow, handler + 1, OP_POP_EXCEPT) &&
         is_op(flow, handler + 2, OP_RERAISE);
}

// 3.10 does not look for signals just before a try, which generated code makes use of.
static uint32_t past_empty_try(const FlowGraph *flow, uint32_t index) {
  enum { LENGTH_OF_TRY = 4 };
  bool is_empty = is_op(flow, index, OP_SETUP_FINALLY) && is_op(flow, index + 1, OP_POP_BLOCK) &&
                  is_op(flow, index + 2, OP_JUMP_FORWARD) &&
                  code_at(flow->code, index + 2)->target == index + LENGTH_OF_TRY;
  return is_empty ? index + LENGTH_OF_TRY : index;
}

bool reads_handled_exception(const FlowGraph *flow, uint32_t index) {
  return is_op_with(flow, index, OP_RAISE_VARARGS, 0) && is_op(flow, index + 1, OP_STORE_FAST) &&
         flow->code->version->has_exception_table &&
         stacks_handler_target(flow->stacks, index) == index + 1 &&
         flow->sites[index + 1].protected == 1 &&
         flow->stacks->before[index + 1]->below == flow->stacks->before[index];
}

// `raise None`, caught at once. Gives the first instruction that has the exception.
static uint32_t after_raising_none(const FlowGraph *flow, uint32_t index) {
  bool has_table = flow->code->version->has_exception_table;
  uint32_t load = has_table ? index : index + 1;
  uint32_t handler = load + 2;
  if (!loads_none(flow, load) || !is_op_with(flow, load + 1, OP_RAISE_VARARGS, 1) ||
      stacks_handler_target(flow->stacks, load + 1) != handler ||
      flow->sites[handler].protected > 2 || (!has_table && !is_op(flow, index, OP_SETUP_FINALLY)))
    return NONE;
  return has_table ? handler : past_empty_try(flow, handler);
}

uint32_t after_throwaway(const FlowGraph *flow, uint32_t index) {
  uint32_t pops = after_raising_none(flow, index);
  if (pops == NONE)
    return NONE;
  uint32_t end = pops + (flow->code->version->has_exception_table ? 1 : EXCEPTION_TRIPLE);
  for (uint32_t i = pops; i < end; i++)
    if (!is_op(flow, i, OP_POP_TOP))
      return NONE;
  return end;
}

static bool loads_attribute(const FlowGraph *flow, uint32_t index, const char *name) {
  return is_op(flow, index, OP_LOAD_ATTR) &&
         instr_names(flow->code->version, code_at(flow->code, index), name);
}

uint32_t after_own_locals(const FlowGraph *flow, uint32_t index) {
  enum { TO_TRACEBACK = 5 }; // 3.10: BUILD_TUPLE, ROT_FOUR, POP_EXCEPT, LOAD_CONST, BINARY_SUBSCR
  uint32_t caught = after_raising_none(flow, index);
  if (caught == NONE || flow->code->version->locals_are_a_snapshot)
    return NONE;
  bool has_table = flow->code->version->has_exception_table;
  uint32_t frame = caught + (has_table ? 1 : TO_TRACEBACK);
  bool takes_traceback =
      has_table ? loads_attribute(flow, caught, "__traceback__")
                : is_op(flow, caught, OP_BUILD_TUPLE) && is_op(flow, frame - 1, OP_BINARY_SUBSCR);
  return takes_traceback && loads_attribute(flow, frame, "tb_frame") &&
                 loads_attribute(flow, frame + 1, "f_locals") &&
                 is_unbroken(flow, caught, frame + 2)
             ? frame + 2
             : NONE;
}

static bool was_given_exits_null(const FlowGraph *flow, uint32_t load) {
  const Code *code = flow->code;
  for (uint32_t i = load; i-- > 0 && code_info(code, i)->flow != FLOW_RETURN;) {
    const Slot *top = flow->stacks->before[i];
    if (is_op_with(flow, i, OP_STORE_FAST, code_at(code, load)->arg))
      return top->kind == SLOT_WITH_EXIT && top->holds & HOLDS_NULL;
  }
  return false;
}

// In the text's locals(). It keeps a generated name only where it sees it read, and gives another
// name to a variable that has none that it can use, or shares its own with a cell or a global.
static bool is_found_by_name(const FlowGraph *flow, uint32_t load) {
  const Code *code = flow->code;
  const char *name = code_variable_name(code, code_at(code, load)->arg);
  return !names_generated(code, load) && is_identifier(name) &&
         code_find_variable(code, name, VARIABLE_CELL | VARIABLE_FREE) == NONE &&
         !has_global_namesake(flow->arena, code, code_at(code, load)->arg);
}

bool load_with_stand_in(FlowGraph *flow, uint32_t index, OptionalLoad *found) {
  const Code *code = flow->code;
  bool has_table = code->version->has_exception_table;
  uint32_t load = has_table ? index : past(flow, index, OP_SETUP_FINALLY);
  if (!flow->sites || (!has_table && load == index) ||
      (!is_op(flow, load, OP_LOAD_FAST) && !is_op(flow, load, OP_LOAD_FAST_CHECK)))
    return false;
  uint32_t deletion = past(flow, load + 1, OP_POP_BLOCK);
  uint32_t jump = past(flow, deletion, OP_DELETE_FAST), handler = jump + 1;
  uint32_t stand_in = handler + (has_table ? 1 : EXCEPTION_TRIPLE + 1);
  if (stacks_handler_target(flow->stacks, load) != handler || !is_op(flow, handler, OP_POP_TOP) ||
      !is_op(flow, stand_in, OP_LOAD_FAST) || !is_op(flow, jump, OP_JUMP_FORWARD) ||
      code_at(code, jump)->target != stand_in + 1 ||
      flow->sites[handler].protected > 2U - has_table ||
      (!has_table && !is_op(flow, stand_in - 1, OP_POP_EXCEPT)))
    return false;
  *found = (OptionalLoad){load, stand_in, was_given_exits_null(flow, load)};
  if (found->is_null || !is_found_by_name(flow, load) || may_hold_locals(flow))
    return found->is_null;
  return jump == deletion || !is_live_at(flow, stand_in + 1, code_at(code, load)->arg);
}

// A handler that only restores or unbinds locals, where the text has no need to.
static uint32_t end_of_restoring(FlowGraph *flow, uint32_t handler) {
  enum { MAX_LENGTH = 600 };
  uint32_t end = handler;
  uint32_t stores = 0;
  for (; end < handler + MAX_LENGTH && !is_op(flow, end, OP_RERAISE); end++) {
    if (is_op(flow, end, OP_STORE_FAST))
      stores++;
    else if (!is_op(flow, end, OP_SWAP) && !is_op(flow, end, OP_POP_TOP))
      break;
  }
  if (!stores || !is_op(flow, end, OP_RERAISE) || !flow->code->version->has_exception_table)
    end = end_of_unbinding_handler(flow, handler);
  if (end == NONE || !slot_is_caught(flow, flow->stacks->before[end]))
    return NONE;
  for (uint32_t i = handler; i < end; i++) {
    bool stores_name = code_info(flow->code, i)->pop_count && !is_noise(flow, i);
    if (stores_name && !is_op(flow, i, OP_STORE_FAST))
      return NONE;
    if (stores_name && !unhides(flow, i) && is_live_at(flow, end, code_at(flow->code, i)->arg))
      return NONE;
  }
  return end;
}

static uint32_t find_end_of_tidying(FlowGraph *flow, uint32_t handler) {
  if (is_op(flow, handler, OP_CLEANUP_THROW))
    return handler;
  if (converts_stop_iteration(flow->code, handler))
    return is_op(flow, handler + 1, OP_RERAISE) ? handler + 1 : NONE;
  if (is_cleanup(flow, handler))
    return handler + 2;
  if (flow->code->version->has_exception_table && handler >= 2 &&
      (after_throwaway(flow, handler - 2) != NONE || after_own_locals(flow, handler - 2) != NONE))
    return handler;
  if (handler && reads_handled_exception(flow, handler - 1))
    return handler;
  for (uint32_t back = 2; back <= 3 && back <= handler; back++)
    if (flow->code->version->has_exception_table &&
        stacks_handler_target(flow->stacks, handler - back) == handler &&
        load_with_stand_in(flow, handler - back, &(OptionalLoad){0}))
      return handler;
  return end_of_restoring(flow, handler);
}

uint32_t end_of_tidying(FlowGraph *flow, uint32_t handler) {
  Site *site = &flow->sites[handler];
  if (!site->tidy_end)
    site->tidy_end = find_end_of_tidying(flow, handler);
  return site->tidy_end;
}

uint32_t after_builtin_shortcut(const FlowGraph *flow, uint32_t index) {
  if (!is_op_with(flow, index, OP_COPY, 1) || !is_op(flow, index + 1, OP_LOAD_COMMON_CONSTANT) ||
      !is_op_with(flow, index + 2, OP_IS_OP, 0) || !is_op(flow, index + 3, OP_POP_JUMP_IF_FALSE))
    return NONE;
  bool is_builtin = !instr_constant(flow->arena, code_at(flow->code, index + 1));
  return is_builtin ? code_at(flow->code, index + 3)->target : NONE;
}
