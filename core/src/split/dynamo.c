#include "split/dynamo.h"

#include "split/contexts.h"

static bool can_break_at(const Code *code, uint32_t index) {
  const Instr *instr = code_at(code, index);
  const OpInfo *info = code_info(code, index);
  return info->is_call || (info->flow == FLOW_BRANCH && instr->op != OP_FOR_ITER) ||
         instr->op == OP_STORE_ATTR || instr->op == OP_STORE_SUBSCR ||
         instr->op == OP_BINARY_SUBSCR || instr->op == OP_BINARY_OP || instr->op == OP_COMPARE_OP;
}

static const char *block_refusal(const Stacks *stacks, uint32_t index, bool reenter) {
  const Code *code = stacks->code;
  uint32_t handler = stacks_handler_target(stacks, index);
  bool in_with = handler != NONE;
  for (uint32_t steps = code->handlers.count + MAX_BLOCKS; handler != NONE && steps > 0; steps--) {
    if (!is_with_handler(code, handler))
      return "TorchDynamo does not resume inside a try block, a handler or an inlined "
             "comprehension";
    handler = stacks_handler_target(stacks, handler);
    if (handler != NONE && code->version->has_exception_table) // past the handler's own clean-up
      handler = stacks_handler_target(stacks, handler);
  }
  for (const Block *block = stacks->blocks ? stacks->blocks[index] : NULL; block;
       block = block->outer)
    if (block->is_handler)
      return "TorchDynamo does not resume inside an exception handler";
  return in_with && !reenter
             ? "TorchDynamo does not carry a with block across a break: it re-enters it"
             : NULL;
}

// TorchDynamo takes a jump back over the break, before the next return, for a loop.
const char **dynamo_refusals(Arena *arena, const Stacks *stacks, bool reenter) {
  const Code *code = stacks->code;
  const char **refusals = NEW(arena, const char *, code->instrs.count);
  uint32_t lowest_target = NONE;
  for (uint32_t i = code->instrs.count; refusals && i-- > 0;) {
    if (!code->version->dynamo_supported)
      refusals[i] = "PyTorch 2.10 does not run on this version of Python";
    else if (code_info(code, i)->joins_next && i + 1 < code->instrs.count)
      refusals[i] = refusals[i + 1];
    else if (lowest_target < i)
      refusals[i] = "TorchDynamo does not resume inside a loop: it gives up on the whole frame";
    else if (stacks->before[i] && !(refusals[i] = block_refusal(stacks, i, reenter)) &&
             !can_break_at(code, i))
      refusals[i] =
          "TorchDynamo breaks at calls, branches, operators and stores into objects, not here";
    if (code_info(code, i)->flow == FLOW_RETURN)
      lowest_target = NONE;
    else if (op_jumps(code_info(code, i)) && code_at(code, i)->target < lowest_target)
      lowest_target = code_at(code, i)->target;
  }
  return refusals;
}

typedef struct {
  Arena *arena;
  const Stacks *stacks;
  Bits *read, *written, *visited;
  Indices pending;
} Reach;

// Gives whether control goes straight on and nowhere else.
static bool note_instruction(Reach *reach, uint32_t index) {
  const Code *code = reach->stacks->code;
  const OpInfo *info = code_info(code, index);
  VariableUse uses[2];
  uint32_t handler = stacks_handler_target(reach->stacks, index);
  if (instr_variable_uses(code->version, code_at(code, index), uses) &&
      uses[0].access != ACCESS_STORE && !bits_has(reach->written, uses[0].slot))
    bits_put(reach->read, uses[0].slot, true);
  if (handler != NONE && !bits_has(reach->visited, handler))
    (void)APPEND(reach->arena, reach->pending, handler);
  if (op_jumps(info))
    (void)APPEND(reach->arena, reach->pending, code_at(code, index)->target);
  return info->flow == FLOW_NEXT;
}

static void follow_pending(Reach *reach) {
  while (reach->pending.count)
    for (uint32_t i = reach->pending.items[--reach->pending.count]; !bits_has(reach->visited, i);
         i++) {
      bits_put(reach->visited, i, true);
      note_instruction(reach, i);
      if (!op_falls_through(code_info(reach->stacks->code, i)))
        break;
    }
}

const Bits *dynamo_live_before(Arena *arena, const Stacks *stacks, uint32_t index) {
  const Code *code = stacks->code;
  uint32_t words = bits_words(code->variables.count);
  Reach reach = {arena, stacks, NEW(arena, Bits, words), NEW(arena, Bits, words),
                 NEW(arena, Bits, bits_words(code->instrs.count))};
  for (bool straight = arena_ok(arena); straight; index++) {
    if (code_op(code, index) == OP_STORE_FAST)
      bits_put(reach.written, code_at(code, index)->arg, true);
    straight = note_instruction(&reach, index);
    if (!straight && op_falls_through(code_info(code, index)))
      (void)APPEND(arena, reach.pending, index + 1);
    follow_pending(&reach);
  }
  return arena_ok(arena) ? reach.read : NULL;
}
