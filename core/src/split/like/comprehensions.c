// On 3.13, `squares = [n * n for n in numbers]` is
//
//     LOAD_FAST_AND_CLEAR n;  SWAP;  BUILD_LIST 0;  SWAP           it starts at the BUILD_LIST
//     FOR_ITER;  ...;  JUMP_BACKWARD
//     END_FOR;  POP_TOP;  STORE_FAST squares;  STORE_FAST n        and ends with the stores
#include "split/like/comprehensions.h"

static bool starts_comprehension(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  return (op == OP_BUILD_LIST || op == OP_BUILD_MAP) && index >= 2 &&
         code_op(code, index - 1) == OP_SWAP && code_op(code, index - 2) == OP_LOAD_FAST_AND_CLEAR;
}

static bool stores_local(const Code *code, uint32_t index) {
  Op op = code_op(code, index);
  return op == OP_STORE_FAST || op == OP_STORE_FAST_STORE_FAST || op == OP_STORE_FAST_LOAD_FAST;
}

// NONE for an `async for`, or for code that no compiler wrote.
static uint32_t end_of_comprehension(const Code *code, uint32_t start) {
  uint32_t loop = start + 1;
  while (code_op(code, loop) == OP_SWAP || code_op(code, loop) == OP_GET_ITER)
    loop++;
  if (code_op(code, loop) != OP_FOR_ITER || code_at(code, loop)->target <= loop)
    return NONE;
  uint32_t end = code_at(code, loop)->target + code->version->loop_end_length;
  while (code_op(code, end) == OP_SWAP || code_op(code, end) == OP_POP_TOP)
    end++;
  if (!stores_local(code, end))
    return NONE;
  while (code_op(code, end) != OP_STORE_FAST_LOAD_FAST && stores_local(code, end + 1))
    end++;
  return end;
}

const uint32_t *comprehension_ends(Arena *arena, const Code *code) {
  uint32_t *ends = arena_nones(arena, code->instrs.count);
  uint32_t end = NONE;
  for (uint32_t i = 0; ends && i < code->instrs.count; i++) {
    if (end == NONE && starts_comprehension(code, i))
      end = end_of_comprehension(code, i);
    ends[i] = end;
    if (i == end)
      end = NONE;
  }
  return ends;
}
