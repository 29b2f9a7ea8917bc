// The body of a head or resume function: the blocks that it can reach, and its breaks.
#include "split/writer.h"

#include "code/assemble.h"
#include "rewrite/template.h"

// ---- Instructions ----

static Instr *copy_instruction(Writer *writer, uint32_t index, Label target) {
  const Code *code = writer->cutter->code;
  Instr instr = *code_at(code, index);
  VariableUse uses[2];
  instr.handler = writer->builder->handler;
  instr.least_prefixes = 0;
  if (instr_variable_uses(code->version, &instr, uses))
    instr.arg = writer_slot(writer, instr.arg);
  if (op_has_target(code_info(code, index)))
    instr.target = target == NONE ? writer_label(writer, instr.target) : target;
  return builder_append(writer->builder, &instr);
}

// In a resume function the cell is a free variable, which raises another error when it is empty.
// A local of the same name that is never bound raises the right one.
static void copy_with_cell_check(Writer *writer, uint32_t index) {
  Builder *builder = writer->builder;
  const Cutter *cutter = writer->cutter;
  uint32_t variable = code_at(cutter->code, index)->arg;
  const Object *name = cutter->code->variables.items[variable].name;
  if (writer->twins[variable] == NONE)
    writer->twins[variable] = builder_variable(builder, name, VARIABLE_LOCAL);
  Label done = builder_label(builder);
  builder_explain(builder, ROLE_EMPTY_CELL, object_text(name));
  Catch attempt = emit_try(builder, cutter->stacks->before[index]->depth);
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
  Cutter *cutter = writer->cutter;
  const Instr *instr = code_at(cutter->code, index);
  if (writer->part->site != NONE && may_find_cell_empty(cutter, index) &&
      cutter_closes_over(cutter, instr->arg))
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

static bool can_be_guarded(const Code *code, uint32_t index) {
  Op op = code_op(code, code_group_start(code, index));
  const OpInfo *info = code_info(code, index);
  return !info->is_quiet && info->flow <= FLOW_BRANCH && op != OP_POP_BLOCK &&
         op != OP_POP_EXCEPT && op != OP_PUSH_EXC_INFO && op != OP_END_FOR;
}

// What is still on the stack if the instruction raises.
static uint32_t depth_under(const Cutter *cutter, uint32_t index) {
  const Instr *instr = code_at(cutter->code, index);
  uint32_t depth =
      cutter->stacks->before[index]->depth - op_pops(code_info(cutter->code, index), instr->arg);
  uint32_t kept = instr->handler == NONE ? 0 : cutter->code->handlers.items[instr->handler].depth;
  return kept > depth ? kept : depth;
}

static Catch open_guard(Writer *writer, uint32_t index) {
  builder_explain(writer->builder, ROLE_GUARD, writer->cutter->options->guard);
  return emit_try(writer->builder, depth_under(writer->cutter, index));
}

static bool open_template(Writer *writer, const Site *site, Splice *splice) {
  Builder *builder = writer->builder;
  const Code *around = writer->cutter->options->around;
  const char **names = TAKE(builder->arena, const char *, around->variables.count);
  for (uint32_t slot = 0; names && slot < around->variables.count; slot++)
    names[slot] = arena_printf(builder->arena, "___template_%s", code_variable_name(around, slot));
  if (code_info(writer->cutter->code, site->index)->flow != FLOW_NEXT ||
      !can_be_guarded(writer->cutter->code, site->index))
    fail(builder->arena->error, ERROR_REFUSED, site->offset,
         "a template goes around a call or an operator, not a jump or a stack move");
  builder_explain(builder, ROLE_TEMPLATE, object_text(around->header.name));
  if (!arena_ok(builder->arena) ||
      !template_start(builder, splice, around, names, depth_under(writer->cutter, site->index),
                      "BREAK"))
    return false;
  return splice->depths[splice->next - 2] == 0 ||
         fail(builder->arena->error, ERROR_REFUSED, site->offset,
              "the template's BREAK is inside a loop, a with block or a handler, whose slots would "
              "cover the instruction's operands");
}

static void write_breaking_instruction(Writer *writer, const Site *site, Label jumped) {
  const Code *around = writer->cutter->options->around;
  Splice splice;
  if (around && !open_template(writer, site, &splice))
    return;
  for (uint32_t i = code_group_start(writer->cutter->code, site->index); i <= site->index; i++)
    write_instruction(writer, i, jumped);
  if (around) {
    template_finish(writer->builder, &splice);
    emit_pops(writer->builder, 1);
  }
}

// The breaking instruction runs inside contexts of its own.
static void renew_contexts(Writer *writer, const Site *site) {
  const Code *code = writer->cutter->code;
  State state;
  if (code_op(code, code_group_start(code, site->index)) != OP_END_FOR &&
      state_of_stack(writer->cutter, site, NULL, &state)) {
    state_spill(writer, site, &state);
    state_restore(writer, site, &state);
  }
}

static void write_break(Writer *writer, const Site *site) {
  Builder *builder = writer->builder;
  const Code *code = writer->cutter->code;
  const Part *parts = &writer->cutter->parts.items[site->first_part];
  const char *guard = can_be_guarded(code, site->index) ? writer->cutter->options->guard : NULL;
  if (parts->state.has_context)
    renew_contexts(writer, site);
  writer_stand_at(writer, site->index);
  Catch attempt = guard ? open_guard(writer, site->index) : (Catch){0};
  Label jumped = parts[site->part_count - 1].jumped ? builder_label(builder) : NONE;
  write_breaking_instruction(writer, site, jumped);
  for (const Part *next = parts; next < parts + site->part_count; next++) {
    writer_stand_between(writer, site);
    if (next->jumped) {
      builder_bind(builder, jumped);
      builder_explain(builder, ROLE_END_LOOP, NULL);
      for (uint32_t i = code_at(code, site->index)->target; i < next->resume; i++)
        builder_add_like(builder, code_at(code, i));
    }
    if (guard) {
      builder_explain(builder, ROLE_GUARD, guard);
      emit_try_end(builder, &attempt);
    }
    handover_write(writer, site, next);
  }
  if (guard) {
    builder_explain(builder, ROLE_GUARD, guard);
    emit_catch_and_call(builder, &attempt, guard);
  }
}

static void write_nested_call(Writer *writer, const Site *site) {
  Builder *builder = writer->builder;
  writer_stand_at(writer, site->index);
  nested_call_prepare(writer, site);
  write_run(writer, code_group_start(writer->cutter->code, site->index), site->index + 1);
  writer_stand_between(writer, site);
  builder_explain(builder, ROLE_TEST_INNER, object_text(site->callee->head->code->header.name));
  lists_load(writer, HELPER_RESUME_FNS);
  emit_to_bool(builder);
  emit_jump_if(builder, false, writer_label(writer, site->index + 1));
  emit_pops(builder, 1);
  handover_write(writer, site, &writer->cutter->parts.items[site->first_part]);
}

static void write_block(Writer *writer, uint32_t number) {
  const Cutter *cutter = writer->cutter;
  const BasicBlock *block = &cutter->facts.graph->blocks.items[number];
  uint32_t at = cutter->site_at[number];
  builder_bind(writer->builder, cutter->labels[number].value);
  if (at == NONE || cutter->cuts[at].stamp != cutter->stamp) {
    write_run(writer, block->first, block->end);
    return;
  }
  const Site *site = &cutter->sites.items[at];
  uint32_t start = code_group_start(cutter->code, site->index);
  if (start < block->first)
    fail(writer->builder->arena->error, ERROR_REFUSED, site->offset,
         "a jump or a handler's range parts instructions that must stay together");
  write_run(writer, block->first, start);
  (site->callee ? write_nested_call : write_break)(writer, site);
}

// ---- The whole part ----

// It has the function's own variables and tuples, so unchanged instructions keep their bytes.
static void start_head(Writer *writer) {
  Builder *builder = writer->builder;
  const Code *code = writer->cutter->code;
  uint32_t free_count = 0;
  builder->code.constants = code->constants;
  builder->code.names = code->names;
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    const Variable *variable = &code->variables.items[slot];
    writer->slots[slot] = builder_variable(builder, variable->name, variable->kind);
    free_count += !!(variable->kind & VARIABLE_FREE);
  }
  if (!writer->is_inner)
    return;
  for (Helper list = HELPER_RESUME_FNS; list <= HELPER_FRAME_VALUES; list++)
    writer->helpers[list] =
        builder_variable(builder, object_string(builder->arena, helper_name(list)), VARIABLE_FREE);
  builder_explain(builder, ROLE_PREFIX, NULL);
  if (version_has(code->version, OP_COPY_FREE_VARS))
    builder_add(builder, OP_COPY_FREE_VARS, free_count + 2);
}

static void start_resume_function(Writer *writer) {
  Builder *builder = writer->builder;
  CodeHeader *header = &builder->code.header;
  const Object *no_docstring = object_singleton(OBJECT_NONE);
  header->first_line =
      site_line(writer->cutter->code, writer->cutter->sites.items[writer->part->site].index);
  header_rename(builder->arena, header,
                arena_printf(builder->arena, "torch_dynamo_resume_in_%s_at_%d",
                             object_text(header->name), header->first_line));
  builder->code.constants = object_tuple(builder->arena, &no_docstring, 1);
  prologue_write(writer);
}

const Object *part_write(Arena *arena, Cutter *cutter, const Part *part, bool is_inner,
                         const Code **kept) {
  const Code *code = cutter->code;
  Builder builder;
  builder_start(&builder, arena, code->version, &code->header);
  builder.rearranges = true;
  Writer writer = {&builder,
                   cutter,
                   part,
                   is_inner,
                   arena_nones(arena, code->variables.count),
                   .twins = arena_nones(arena, cutter->facts.cells ? code->variables.count : 0)};
  memset(writer.helpers, 0xff, sizeof writer.helpers);
  cutter->stamp++;
  size_t size = 32;
  for (uint32_t i = 0; i < part->blocks.count; i++) {
    const BasicBlock *block = &cutter->facts.graph->blocks.items[part->blocks.items[i]];
    cutter->labels[part->blocks.items[i]] = (Stamped){cutter->stamp, builder_label(&builder)};
    size += block->end - block->first;
  }
  for (uint32_t i = 0; i < part->sites.count; i++)
    cutter->cuts[part->sites.items[i]].stamp = cutter->stamp;
  if (!RESERVE(arena, builder.code.instrs, size) || !arena_ok(arena))
    return NULL;
  (part->site == NONE ? start_head : start_resume_function)(&writer);
  for (uint32_t i = 0; i < part->blocks.count && arena_ok(arena); i++)
    write_block(&writer, part->blocks.items[i]);
  Code *written = builder_finish(&builder);
  *kept = written;
  return assemble(arena, written);
}
