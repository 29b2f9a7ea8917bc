#include "code/builder.h"

#include <string.h>

void builder_start(Builder *builder, Arena *arena, const Version *version,
                   const CodeHeader *header) {
  *builder = (Builder){.arena = arena,
                       .code = {.version = version, .header = *header},
                       .position = NO_POSITION,
                       .handler = NONE,
                       .origin = NONE,
                       .name_suffix = ""};
}

void builder_start_from(Builder *builder, Arena *arena, const Code *source) {
  builder_start(builder, arena, source->version, &source->header);
  Code *code = &builder->code;
  builder->source = source;
  code->constants = source->constants;
  code->names = source->names;
  code->recent = source->recent;
  for (uint32_t i = 0; i < source->variables.count; i++)
    (void)APPEND(arena, code->variables, source->variables.items[i]);
  (void)RESERVE(arena, code->handlers, source->handlers.count);
  for (uint32_t i = 0; i < source->handlers.count; i++)
    (void)APPEND(arena, code->handlers, source->handlers.items[i]);
  uint32_t count = source->instrs.count;
  builder->labels.items = arena_nones(arena, count);
  builder->labels.count = builder->labels.capacity = builder->labels.items ? count : 0;
  (void)RESERVE(arena, code->instrs, count + count / 8 + 8);
}

// NONE where the label is not bound to an instruction.
static uint32_t resolve(const Builder *builder, Label label) {
  uint32_t index = label < builder->labels.count ? builder->labels.items[label] : NONE;
  return index < builder->code.instrs.count ? index : NONE;
}

static bool resolve_labels(Builder *builder) {
  Code *code = &builder->code;
  for (uint32_t i = 0; i < code->handlers.count; i++)
    code->handlers.items[i].target = resolve(builder, code->handlers.items[i].target);
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    Instr *instr = &code->instrs.items[i];
    if (op_has_target(code_info(code, i)) &&
        (instr->target = resolve(builder, instr->target)) == NONE)
      return fail(builder->arena->error, ERROR_BYTECODE, NONE,
                  "%s jumps to a label that marks no instruction", op_name(instr->op));
    if (instr->handler != NONE && (instr->handler >= code->handlers.count ||
                                   code->handlers.items[instr->handler].target == NONE))
      return fail(builder->arena->error, ERROR_BYTECODE, NONE,
                  "the handler of %s is a label that marks no instruction", op_name(instr->op));
  }
  return true;
}

Code *builder_finish(Builder *builder) {
  if (!arena_ok(builder->arena) || !resolve_labels(builder))
    return NULL;
  return arena_copy(builder->arena, &builder->code, 1, sizeof(Code));
}

Label builder_label(Builder *builder) {
  return APPEND(builder->arena, builder->labels, NONE) ? builder->labels.count - 1 : NONE;
}

void builder_bind(Builder *builder, Label label) {
  if (label < builder->labels.count)
    builder->labels.items[label] = builder->code.instrs.count;
}

void builder_replace(Builder *builder, uint32_t index) {
  const Instr *instr = code_at(builder->source, index);
  builder_bind(builder, index);
  builder->position = instr->position;
  builder->handler = instr->handler;
  builder->origin = instr->origin;
  builder->purpose = instr->purpose;
}

Instr *builder_copy(Builder *builder, uint32_t index) {
  builder_replace(builder, index);
  return builder_append(builder, code_at(builder->source, index));
}

void builder_copy_run(Builder *builder, uint32_t first, uint32_t end) {
  Code *code = &builder->code;
  if (first >= end || !arena_ok(builder->arena) ||
      !RESERVE(builder->arena, code->instrs, end - first))
    return;
  memcpy(&code->instrs.items[code->instrs.count], code_at(builder->source, first),
         (end - first) * sizeof(Instr));
  for (uint32_t i = first; i < end; i++)
    builder->labels.items[i] = code->instrs.count++;
}

static uint32_t handler_label(const Code *code, const Instr *instr) {
  return instr->handler < code->handlers.count ? code->handlers.items[instr->handler].target : NONE;
}

static void pad_call(Builder *builder, const Instr *instr) {
  Code *code = &builder->code;
  const OpInfo *info = op_info(code->version, instr->op);
  if (code->version->unwinds_from_before && (info->is_call || info->runs_inline) &&
      code->instrs.count &&
      handler_label(code, instr) != handler_label(code, code_at(code, code->instrs.count - 1)))
    (void)APPEND(builder->arena, code->instrs,
                 (Instr){.op = OP_NOP,
                         .handler = instr->handler,
                         .origin = NONE,
                         .position = instr->position,
                         .purpose = purpose_new(builder->arena, ROLE_PAD_CALL, NULL)});
}

Instr *builder_append(Builder *builder, const Instr *instr) {
  if (builder->rearranges)
    pad_call(builder, instr);
  if (!APPEND(builder->arena, builder->code.instrs, *instr))
    return &builder->spare;
  return &builder->code.instrs.items[builder->code.instrs.count - 1];
}

Instr *builder_add(Builder *builder, Op op, uint32_t arg) {
  return builder_append(builder, &(Instr){.op = (uint8_t)op,
                                          .arg = arg,
                                          .handler = builder->handler,
                                          .origin = builder->origin,
                                          .position = builder->position,
                                          .purpose = builder->purpose});
}

Instr *builder_add_like(Builder *builder, const Instr *model) {
  Instr *instr = builder_add(builder, model->op, model->arg);
  instr->value = model->value;
  instr->flags = model->flags;
  return instr;
}

Instr *builder_add_value(Builder *builder, Op op, const Object *constant_or_name) {
  Instr *instr = builder_add(builder, op, NONE);
  instr->value = constant_or_name;
  return instr;
}

Instr *builder_add_jump(Builder *builder, Op op, Label target) {
  Instr *instr = builder_add(builder, op, 0);
  instr->target = target;
  return instr;
}

void builder_explain(Builder *builder, Role role, const char *subject) {
  builder->purpose = purpose_new(builder->arena, role, subject);
}

uint32_t builder_variable(Builder *builder, const Object *name, uint8_t kind) {
  if (!name || !APPEND(builder->arena, builder->code.variables, (Variable){name, kind}))
    return NONE;
  return builder->code.variables.count - 1;
}

uint32_t builder_handler(Builder *builder, Label target, uint32_t depth, bool lasti) {
  if (!APPEND(builder->arena, builder->code.handlers, (Handler){target, depth, lasti}))
    return NONE;
  return builder->code.handlers.count - 1;
}

uint32_t builder_named_variable(Builder *builder, const char *name, uint8_t kind) {
  uint32_t slot = name ? code_find_variable(&builder->code, name, kind) : NONE;
  return slot != NONE ? slot : builder_variable(builder, object_string(builder->arena, name), kind);
}

uint32_t builder_generated_local(Builder *builder, const char *name) {
  if (name && *builder->name_suffix)
    name = arena_printf(builder->arena, "%s%s", name, builder->name_suffix);
  return builder_variable(builder, object_string(builder->arena, name), VARIABLE_LOCAL);
}

uint32_t builder_temporary(Builder *builder, const char *prefix) {
  return builder_generated_local(
      builder, arena_printf(builder->arena, "%s_%u", prefix, builder->names_given++));
}

uint32_t builder_last_of(const Builder *builder, uint32_t index) {
  bool last = index + 1 == builder->source->instrs.count;
  return (last ? builder->code.instrs.count : builder->labels.items[index + 1]) - 1;
}
