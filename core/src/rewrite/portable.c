#include "rewrite/portable.h"

#include "analysis/describe.h"
#include "rewrite/emit_blocks.h"
#include "rewrite/passes.h"

Portable portable_new(Arena *arena, Stacks *stacks) {
  return (Portable){arena, stacks, .marked = NEW(arena, bool, stacks->code->instrs.count)};
}

static bool loads_method(const Instr *instr) {
  return instr->op == OP_LOAD_METHOD ||
         ((instr->op == OP_LOAD_ATTR || instr->op == OP_LOAD_SUPER_ATTR) &&
          instr->flags & FLAG_CALLABLE);
}

static bool may_push_raw_index(const Version *version, const Instr *instr) {
  return instr->op == OP_GET_ITER && version->loop_slots > 1 && instr->arg == 0;
}

void portable_mark_slot(Portable *portable, const Slot *slot) {
  const Code *code = portable->stacks->code;
  // FORMAT_SIMPLE gives a string back as it came, borrowed or not.
  if (slot_producer(slot) != NONE && code_op(code, slot->producer) == OP_FORMAT_SIMPLE)
    slot = portable->stacks->before[slot->producer];
  portable->producers.count = 0;
  slot_producers(portable->arena, portable->stacks, slot, &portable->producers);
  for (uint32_t i = 0; portable->marked && i < portable->producers.count; i++) {
    const Instr *instr = code_at(code, portable->producers.items[i]);
    if (loads_method(instr) || instr->op == OP_LOAD_FAST_BORROW ||
        (may_push_raw_index(code->version, instr) && slot->holds & HOLDS_RAW))
      portable->marked[portable->producers.items[i]] = portable->any = true;
  }
}

void portable_mark_stack(Portable *portable, const Slot *top) {
  for (const Slot *slot = top; slot && slot->depth; slot = slot->below) {
    uint32_t *seen = map_entry(portable->arena, &portable->seen, slot);
    if (!seen || *seen != NONE)
      return;
    *seen = 0;
    portable_mark_slot(portable, slot);
  }
}

// GET_ITER leaves a real iterator and a NULL, or a built-in sequence and an index. Only the
// sequence lacks __next__, and it is asked for an iterator. `depth` counts the iterable.
static void emit_real_iterator(Builder *builder, uint32_t depth) {
  Label done = builder_label(builder);
  builder_add(builder, OP_GET_ITER, 0);
  emit_pops(builder, 1);
  emit_copy(builder, 1);
  emit_type_of(builder); // outside the try, which would swallow a signal at this call
  Catch attempt = emit_try(builder, depth);
  emit_named(builder, OP_LOAD_ATTR, "__next__");
  emit_pops(builder, 1);
  emit_try_end(builder, &attempt);
  emit_jump(builder, done);
  emit_catch(builder, &attempt);
  emit_method(builder, "__iter__");
  emit_call_method(builder, 0);
  builder_bind(builder, done);
  builder_add(builder, OP_PUSH_NULL, 0);
}

void emit_portable_form(Builder *builder, const Stacks *stacks, uint32_t index) {
  const Instr *instr = code_at(stacks->code, index);
  if (instr->op == OP_LOAD_FAST_BORROW) {
    builder_explain(builder, ROLE_OWN_REFERENCE, code_variable_name(stacks->code, instr->arg));
    builder_add(builder, OP_LOAD_FAST, instr->arg);
  } else if (instr->op == OP_GET_ITER) {
    builder_explain(builder, ROLE_REAL_ITERATOR, NULL);
    emit_real_iterator(builder, stacks->before[index]->depth);
  } else {
    builder_explain(builder, ROLE_BIND_METHOD, object_text(instr->value));
    emit_bound_method(builder, instr);
  }
}
