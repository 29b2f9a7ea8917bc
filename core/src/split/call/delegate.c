// Generators and coroutines by a call. Each part suspends by itself, and the parts before it wait
// in `yield from` or `await`.
#include "split/call/call.h"

// 3.11's loop ends in its jump back, so no instruction of it runs just once.
static const Suspension *loop_without_end(const Prepared *prepared, const Break *at) {
  const Suspension *suspension = suspension_of(&prepared->suspensions, at->index);
  bool has_end = !suspension || op_falls_through(code_info(prepared->code, suspension->last));
  return has_end ? NULL : suspension;
}

bool delegate_prepare(Prepared *prepared) {
  Builder builder;
  uint32_t next = 0;
  for (uint32_t i = 0; i < prepared->breaks.count; i++) {
    const Suspension *loop = loop_without_end(prepared, &prepared->breaks.items[i]);
    if (!loop)
      continue;
    if (!next)
      prepared_start_rewrite(prepared, &builder);
    Label end = builder_label(&builder);
    for (; next <= loop->last; next++) {
      Instr *instr = builder_copy(&builder, next);
      if (next == loop->send)
        instr->target = end;
    }
    builder_bind(&builder, end);
    builder.origin = NONE;
    builder_explain(&builder, ROLE_AFTER_SUSPENSION, NULL);
    builder_add(&builder, OP_NOP, 0);
  }
  if (!next)
    return true;
  while (next < prepared->code->instrs.count)
    builder_copy(&builder, next++);
  return prepared_adopt(prepared, &builder);
}

static bool part_delegates(const Writer *writer) {
  const Prepared *prepared = writer->prepared;
  for (uint32_t nth = 0; nth < writer->part->blocks.count; nth++) {
    const BasicBlock *block = &prepared->facts.graph->blocks.items[writer->part->blocks.items[nth]];
    for (uint32_t i = block->first; i < block->end; i++)
      if (code_op(prepared->code, i) == OP_SEND || code_op(prepared->code, i) == OP_YIELD_FROM)
        return true;
  }
  return false;
}

// types.coroutine() lets a generator delegate to a coroutine, by a flag that it sets on the head
// alone. A resume function cannot know of that, so it is always allowed to.
uint32_t delegate_flags(const Writer *writer) {
  uint32_t flags = writer->prepared->code->header.flags & CO_SUSPENDS;
  return flags & CO_GENERATOR && part_delegates(writer) ? flags | CO_ITERABLE_COROUTINE : flags;
}

void delegate_to(Writer *writer, const Part *next) {
  const Prepared *prepared = writer->prepared;
  Delegation how =
      prepared->code->header.flags & CO_COROUTINE ? DELEGATE_AWAIT : DELEGATE_YIELD_FROM;
  if (writer->output->plan->may_refuse_close[prepared->facts.graph->block_of[next->start.resume]]) {
    relay_to(writer, how);
    return;
  }
  emit_get_delegate(writer->builder, how);
  emit_delegate(writer->builder, how, 0);
}
