// From 3.15 GET_ITER can leave a sequence and a raw index, which no call can pass. So a split goes
// on to make a real iterator of it (rewrite/portable.c). In the text, iter() has done that already,
// and this jumps over the rest:
//
//   GET_ITER; POP_TOP
//   COPY 1 ... try: .__next__ except: .__iter__()
//   PUSH_NULL
#include "decompile/flow/flow.h"

static bool loads_attribute(const Code *code, uint32_t index, const char *name) {
  return code_op(code, index) == OP_LOAD_ATTR && object_is_text(code_at(code, index)->value, name);
}

// If the instruction starts such a test: the PUSH_NULL that ends it. Otherwise NONE.
static uint32_t end_of_test(const Code *code, uint32_t copy) {
  enum { MAX_TO_PROBE = 10, LENGTH_OF_HANDLER = 3 };
  if (code_op(code, copy) != OP_COPY || code_op(code, copy - 1) != OP_POP_TOP ||
      code_op(code, copy - 2) != OP_GET_ITER)
    return NONE;
  uint32_t probe = copy + 1;
  while (probe < copy + MAX_TO_PROBE && !loads_attribute(code, probe, "__next__") &&
         probe < code->instrs.count && code_info(code, probe)->flow == FLOW_NEXT)
    probe++;
  uint32_t jump = probe + 2, handler = jump + 1, end = handler + LENGTH_OF_HANDLER;
  bool fits = loads_attribute(code, probe, "__next__") && code_op(code, jump) == OP_JUMP_FORWARD &&
              code_at(code, jump)->target == end && code_op(code, handler) == OP_POP_TOP &&
              loads_attribute(code, handler + 1, "__iter__") && code_op(code, end) == OP_PUSH_NULL;
  return fits ? end : NONE;
}

const Code *iterator_tests_drop(Arena *arena, const Stacks *stacks) {
  const Code *code = stacks->code;
  Code *edited = NULL;
  for (uint32_t i = 2; code->version->loop_slots > 1 && i < code->instrs.count; i++) {
    uint32_t end = end_of_test(code, i);
    if (end == NONE)
      continue;
    edited = edited ? edited : code_to_edit(arena, code);
    if (!edited)
      break;
    edited->instrs.items[i].op = OP_JUMP_FORWARD;
    edited->instrs.items[i].target = end;
  }
  return edited;
}
