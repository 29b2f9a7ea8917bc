// From 3.14 a with's exit is two slots: a function and its `self`, or a callable and NULL. A split
// passes a stand-in for the NULL. Python cannot call with a `self` that may be missing, so the
// prologue binds the function instead:
//
//   if ___stack1 is stand_in:           if ___stack1 is not stand_in:
//       del ___stack1                       ___stack0 = ___stack0.__get__(___stack1)
//   LOAD_FAST ___stack0                 LOAD_FAST ___stack0
//   LOAD_FAST_AND_CLEAR ___stack1       PUSH_NULL
#include "decompile/flow/flow.h"

#include "analysis/transfer.h"
#include "rewrite/emit_blocks.h"

typedef struct {
  Arena *arena;
  const Stacks *stacks;
  // By instruction, for the take of a `self` and for the `del` before it: the function's variable.
  uint32_t *functions;
  Map seen; // merges
} Selves;

// The `del` of the test that the prologue makes, or NONE.
static uint32_t find_unbinding(const Code *code, uint32_t take) {
  enum { TEST_LENGTH = 4 };
  uint32_t variable = code_at(code, take)->arg;
  for (uint32_t i = take; i > TEST_LENGTH && code_info(code, i)->flow < FLOW_RETURN; i--) {
    if (code_op(code, i) != OP_DELETE_FAST || code_at(code, i)->arg != variable)
      continue;
    uint32_t jump = i - 1 - (code_op(code, i - 1) == OP_NOT_TAKEN);
    bool is_tested = code_op(code, jump) == OP_POP_JUMP_IF_FALSE &&
                     code_at(code, jump)->target == i + 1 && code_op(code, jump - 1) == OP_IS_OP;
    return is_tested ? i : NONE;
  }
  return NONE;
}

static void note_take(Selves *selves, const Slot *slot) {
  const Code *code = selves->stacks->code;
  if (code_op(code, slot->producer) != OP_LOAD_FAST_AND_CLEAR)
    return;
  const Slot *function = selves->stacks->before[slot->producer];
  uint32_t unbinding = find_unbinding(code, slot->producer);
  if (unbinding == NONE || !function->depth || function->merge ||
      code_op(code, function->producer) != OP_LOAD_FAST)
    return;
  if (!selves->functions)
    selves->functions = arena_nones(selves->arena, code->instrs.count);
  if (selves->functions)
    selves->functions[slot->producer] = selves->functions[unbinding] =
        code_at(code, function->producer)->arg;
}

// Goes back through the joins, to each instruction that can have pushed it.
static void note_self(Selves *selves, const Slot *slot) {
  LIST(const Slot *) pending = {0};
  for (; slot; slot = pending.count ? pending.items[--pending.count] : NULL) {
    if (!slot->merge) {
      note_take(selves, slot);
      continue;
    }
    uint32_t *mark = map_entry(selves->arena, &selves->seen, slot->merge);
    for (uint32_t i = 0; mark && *mark == NONE && i < slot->merge->inputs.count; i++)
      (void)APPEND(selves->arena, pending, slot->merge->inputs.items[i]);
    if (mark)
      *mark = true;
  }
}

static void bind_function(Builder *builder, uint32_t function, uint32_t self) {
  builder_add(builder, OP_LOAD_FAST, function);
  emit_method(builder, "__get__");
  builder_add(builder, OP_LOAD_FAST, self);
  emit_call_method(builder, 1);
  builder_add(builder, OP_STORE_FAST, function);
}

static bool leads_to_binding(const Selves *selves, uint32_t jump) {
  const Code *code = selves->stacks->code;
  uint32_t next = jump + 1 + (code_op(code, jump + 1) == OP_NOT_TAKEN);
  return code_op(code, jump) == OP_POP_JUMP_IF_FALSE && code_op(code, next) == OP_DELETE_FAST &&
         selves->functions[next] != NONE;
}

static const Code *rewrite(const Selves *selves) {
  const Code *code = selves->stacks->code;
  Builder builder;
  builder_start_from(&builder, selves->arena, code);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    if (selves->functions[i] == NONE) {
      Instr *copy = builder_copy(&builder, i);
      if (instr->op == OP_IS_OP && leads_to_binding(selves, i + 1))
        copy->arg = 1;
      continue;
    }
    builder_replace(&builder, i);
    if (instr->op == OP_DELETE_FAST)
      bind_function(&builder, selves->functions[i], instr->arg);
    else
      builder_add(&builder, OP_PUSH_NULL, 0);
  }
  return builder_finish(&builder);
}

const Code *selves_bind(Arena *arena, const Stacks *stacks) {
  const Code *code = stacks->code;
  Selves selves = {arena, stacks};
  for (uint32_t i = 0; with_exit_slots(code->version) > 1 && i < code->instrs.count; i++) {
    const OpInfo *info = code_info(code, i);
    if (!stacks->before[i] ||
        (code_op(code, i) != OP_CALL && code_op(code, i) != OP_WITH_EXCEPT_START))
      continue;
    const Slot *self = slot_below(stacks->before[i], op_pops(info, code_at(code, i)->arg) - 2);
    if (self->kind == SLOT_SAVED_VARIABLE || self->kind == SLOT_MAYBE_NULL)
      note_self(&selves, self);
  }
  return selves.functions ? rewrite(&selves) : NULL;
}
