// The body of a part: the blocks that it can reach, and its breaks.
#include "split/part.h"

#include "code/assemble.h"
#include "split/call/call.h"
#include "split/wrappers.h"

// ---- Instructions ----

// The target of END_ASYNC_FOR is only a note for sys.monitoring, and may be in other code.
static Label label_for_note(Writer *writer, uint32_t target) {
  const Graph *graph = writer->prepared->facts.graph;
  Label label = writer_label(writer, target);
  if (label != NONE && graph->blocks.items[graph->block_of[target]].first == target &&
      !suspension_for_head(writer->prepared, target))
    return label;
  label = builder_label(writer->builder);
  builder_bind(writer->builder, label);
  return label;
}

static Instr *copy_instruction(Writer *writer, uint32_t index, Label target) {
  const Code *code = writer->prepared->code;
  Instr instr = *code_at(code, index);
  VariableUse uses[2];
  instr.handler = writer->builder->handler;
  instr.least_prefixes = 0;
  if (instr_variable_uses(code->version, &instr, uses))
    instr.arg = writer_slot(writer, instr.arg);
  if (op_jumps(code_info(code, index)))
    instr.target = target == NONE ? writer_label(writer, instr.target) : target;
  else if (op_has_target(code_info(code, index)))
    instr.target = label_for_note(writer, instr.target);
  return builder_append(writer->builder, &instr);
}

// In a resume function the cell is a free variable, which raises another error when it is empty.
// A local of the same name that is never bound raises the right one.
static void copy_with_cell_check(Writer *writer, uint32_t index) {
  Builder *builder = writer->builder;
  const Prepared *prepared = writer->prepared;
  uint32_t variable = code_at(prepared->code, index)->arg;
  const Object *name = prepared->code->variables.items[variable].name;
  if (writer->twins[variable] == NONE)
    writer->twins[variable] = builder_variable(builder, name, VARIABLE_LOCAL);
  Label done = builder_label(builder);
  builder_explain(builder, ROLE_EMPTY_CELL, object_text(name));
  Catch attempt = emit_try(builder, prepared->stacks->before[index]->depth);
  copy_instruction(writer, index, NONE);
  emit_try_end(builder, &attempt);
  emit_jump(builder, done);
  emit_catch(builder, &attempt);
  emit_load_checked(builder, writer->twins[variable]);
  builder_add(builder, OP_RAISE_VARARGS, 1);
  builder_bind(builder, done);
}

// `target`, unless NONE, replaces a jump's own.
static void write_instruction(Writer *writer, uint32_t index, Label target) {
  const Prepared *prepared = writer->prepared;
  const Instr *instr = code_at(prepared->code, index);
  if (writer->twins && may_find_cell_empty(prepared, index) && closes_over(prepared, instr->arg))
    copy_with_cell_check(writer, index);
  else if (!writer->is_inner || instr->op != OP_COPY_FREE_VARS)
    copy_instruction(writer, index, target);
}

static void write_run(Writer *writer, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++) {
    writer_stand_at(writer, i);
    write_instruction(writer, i, NONE);
  }
}

// ---- Breaks ----

static void write_breaking_instruction(Writer *writer, const Break *at, Label jumped) {
  const Code *around = writer->prepared->options->around;
  Splice splice;
  if (around && !around_open(writer, at, &splice))
    return;
  for (uint32_t i = code_group_start(writer->prepared->code, at->index); i <= at->index; i++)
    write_instruction(writer, i, jumped);
  if (around)
    around_close(writer, &splice);
}

static void write_break(Writer *writer, const Break *at, const Part *parts, uint32_t count) {
  Builder *builder = writer->builder;
  const Code *code = writer->prepared->code;
  bool is_guarded =
      can_be_guarded(code, at->index) && !suspension_of(&writer->prepared->suspensions, at->index);
  const char *guard = is_guarded ? writer->prepared->options->guard : NULL;
  if (parts->state.has_context)
    renew_contexts(writer, at);
  writer_stand_at(writer, at->index);
  Catch attempt = guard ? guard_open(writer, at->index) : (Catch){0};
  Label jumped = parts[count - 1].start.jumped ? builder_label(builder) : NONE;
  write_breaking_instruction(writer, at, jumped);
  for (const Part *next = parts; next < parts + count; next++) {
    writer_stand_between(writer, at->index);
    if (next->start.jumped) {
      builder_bind(builder, jumped);
      builder_explain(builder, ROLE_END_LOOP, NULL);
      for (uint32_t i = code_at(code, at->index)->target; i < next->start.resume; i++)
        builder_add_like(builder, code_at(code, i));
    }
    if (guard) {
      builder_explain(builder, ROLE_GUARD, guard);
      emit_try_end(builder, &attempt);
    }
    writer->prepared->hand_over->leave(writer, at, next);
  }
  if (guard) {
    builder_explain(builder, ROLE_GUARD, guard);
    emit_catch_and_call(builder, &attempt, guard);
  }
}

static void write_nested_call(Writer *writer, const Break *at, const Part *next) {
  writer_stand_at(writer, at->index);
  nested_call_prepare(writer, at);
  write_run(writer, code_group_start(writer->prepared->code, at->index), at->index + 1);
  nested_call_test(writer, at);
  writer->prepared->hand_over->leave(writer, at, next);
}

// Where the version looks one unit before a loop's top for the handler of a signal, and other code
// has come to stand there, a NOP that never runs gets the jump's handler, or else the top's own.
static void pad_loop(Writer *writer, const BasicBlock *block, uint32_t jump) {
  Builder *builder = writer->builder;
  const Code *code = writer->prepared->code;
  if (!code->version->interrupts_before_target || !block->first || !builder->code.instrs.count)
    return;
  const Instr *last = code_at(&builder->code, builder->code.instrs.count - 1);
  uint32_t before = block->first - 1;
  bool is_as_before = last->origin != NONE && last->origin == code_at(code, before)->origin;
  if (is_as_before || op_falls_through(op_info(code->version, last->op)))
    return;
  uint32_t handler = stacks_handler_target(writer->prepared->stacks, jump);
  bool has_handler = handler != NONE && writer_label(writer, handler) != NONE;
  writer_stand_at(writer, has_handler ? jump : block->first);
  builder->position = code_at(code, block->first)->position;
  builder_explain(builder, ROLE_PAD_LOOP, NULL);
  if (last->handler != builder->handler)
    builder_add(builder, OP_NOP, 0);
}

static void write_block(Writer *writer, uint32_t number) {
  const Prepared *prepared = writer->prepared;
  const Output *output = writer->output;
  const BasicBlock *block = &prepared->facts.graph->blocks.items[number];
  const Suspension *suspension = suspension_for_head(prepared, block->first);
  uint32_t nth = output->plan->break_at[number];
  if (output->plan->jump_back[number] != NONE)
    pad_loop(writer, block, output->plan->jump_back[number]);
  builder_bind(writer->builder, output->labels[number].value);
  if (suspension) {
    if (block->first != suspension->first)
      fail(writer->builder->arena->error, ERROR_REFUSED, NONE,
           "a jump leads into the middle of a yield or an await");
    prepared->hand_over->suspend(writer, suspension);
    return;
  }
  if (nth == NONE || output->hands_over[nth].stamp != output->stamp) {
    write_run(writer, block->first, block->end);
    return;
  }
  const Break *at = &prepared->breaks.items[nth];
  const Part *next = &output->plan->parts.items[output->plan->parts_of[nth].first];
  uint32_t start = code_group_start(prepared->code, at->index);
  if (start < block->first)
    fail(writer->builder->arena->error, ERROR_REFUSED, at->offset,
         "a jump or a handler's range parts instructions that must stay together");
  write_run(writer, block->first, start);
  if (at->callee)
    write_nested_call(writer, at, next);
  else
    write_break(writer, at, next, output->plan->parts_of[nth].count);
}

// ---- The whole part ----

const Object *part_write(Arena *arena, Output *output, const Part *part, bool is_inner,
                         const Code **kept) {
  const Prepared *prepared = output->plan->prepared;
  Builder builder;
  Writer writer;
  builder_start(&builder, arena, prepared->code->version, &prepared->code->header);
  writer_start(&writer, &builder, output, part);
  writer.is_inner = is_inner;
  output->stamp++;
  (void)RESERVE(arena, builder.labels, part->blocks.count + 16);
  size_t size = 32;
  for (uint32_t i = 0; i < part->blocks.count; i++) {
    const BasicBlock *block = &prepared->facts.graph->blocks.items[part->blocks.items[i]];
    output->labels[part->blocks.items[i]] = (Stamped){output->stamp, builder_label(&builder)};
    size += block->end - block->first;
  }
  for (uint32_t i = 0; i < part->breaks.count; i++)
    output->hands_over[part->breaks.items[i]].stamp = output->stamp;
  if (!RESERVE(arena, builder.code.instrs, size) || !arena_ok(arena))
    return NULL;
  prepared->hand_over->enter(&writer);
  for (uint32_t i = 0; i < part->blocks.count && arena_ok(arena); i++)
    write_block(&writer, part->blocks.items[i]);
  writer_close_converter(&writer);
  // A prologue's jump can lead to the very next instruction.
  Code *written =
      passes_run(arena, builder_finish(&builder),
                 prepared->options->passes & 1U << PASS_POINTLESS_JUMPS, prepared->scope);
  *kept = written;
  return assemble(arena, written);
}
