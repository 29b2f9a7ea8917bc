#include "split/writer.h"

static Label label_for_spiller(const void *owner, uint32_t index) {
  return writer_label(owner, index);
}

void writer_start(Writer *writer, Builder *builder, Output *output, const Part *part) {
  const Prepared *prepared = output->plan->prepared;
  builder->code.recent = &output->recent;
  builder->rearranges = true;
  builder->name_suffix = prepared->suffix;
  *writer = (Writer){builder,
                     prepared,
                     output,
                     .part = part,
                     .slots = arena_nones(builder->arena, prepared->code->variables.count),
                     .spiller = spiller_new(builder, prepared->stacks),
                     .converter = NONE,
                     .last_handler = NONE};
  memset(writer->helpers, 0xff, sizeof writer->helpers);
  writer->spiller.describes = prepared->is_described;
  writer->spiller.takes = prepared->hand_over->keeps_lifetimes;
  writer->spiller.label_of = part ? label_for_spiller : NULL;
  writer->spiller.owner = writer;
}

// ---- Variables ----

const char *generated_name(const Prepared *prepared, const char *name) {
  return name && *prepared->suffix ? arena_printf(prepared->arena, "%s%s", name, prepared->suffix)
                                   : name;
}

const char *helper_name(const Prepared *prepared, Helper helper) {
  const ResumeNames *dynamo = release_or_default(prepared->options->like)->names;
  const char *const names[HELPER_COUNT] = {
      [HELPER_RESUME_FNS] = dynamo->lists[0],
      [HELPER_FRAME_VALUES] = dynamo->lists[1],
      [HELPER_PROLOGUE_FLAG] = dynamo->prologue_flag,
      [HELPER_NAMESPACE] = NAMESPACE_VARIABLE,
      [HELPER_CAUGHT] = "___caught",
      [HELPER_REST] = "___rest",
      [HELPER_THROWN] = "___thrown",
      [HELPER_RESULT] = "___result",
      [HELPER_MISSING] = "___missing",
      [HELPER_PART] = "___part",
      [HELPER_STATE] = "___state",
      [HELPER_ENTRY] = "___entry",
      [HELPER_SENT] = "___sent",
      [HELPER_ERROR] = "___error",
  };
  return generated_name(prepared, names[helper]);
}

uint32_t writer_slot(Writer *writer, uint32_t variable) {
  const Variable *model = &writer->prepared->code->variables.items[variable];
  uint8_t cell = model->kind & (VARIABLE_CELL | VARIABLE_FREE) ? VARIABLE_CELL : 0;
  if (writer->slots[variable] == NONE)
    writer->slots[variable] = builder_variable(writer->builder, model->name, VARIABLE_LOCAL | cell);
  return writer->slots[variable];
}

uint32_t writer_helper(Writer *writer, Helper helper) {
  Builder *builder = writer->builder;
  if (writer->helpers[helper] == NONE)
    writer->helpers[helper] = builder_variable(
        builder, object_string(builder->arena, helper_name(writer->prepared, helper)),
        VARIABLE_LOCAL);
  return writer->helpers[helper];
}

uint32_t writer_parameter(Writer *writer, const char *generated) {
  return builder_parameter(writer->builder, object_string(writer->builder->arena, generated),
                           VARIABLE_LOCAL);
}

void writer_declare_resume_function(Writer *writer, uint32_t parameter_count, uint32_t kind) {
  Builder *builder = writer->builder;
  Arena *arena = builder->arena;
  const Prepared *prepared = writer->prepared;
  const Code *code = prepared->code;
  const Object *no_docstring = object_singleton(OBJECT_NONE);
  const char *name = object_text(code->header.name);
  CodeHeader header = header_like(&code->header, parameter_count);
  if (writer->part->after == NONE) {
    header_rename(arena, &header, arena_printf(arena, START_PREFIX "%s", name));
  } else {
    header.first_line = nearest_line(code, prepared->breaks.items[writer->part->after].index);
    header_rename(arena, &header,
                  arena_printf(arena, "%s%s_at_%d",
                               release_or_default(prepared->options->like)->names->resume_prefix,
                               name, header.first_line));
  }
  header.flags |= kind;
  builder->code.header = header;
  builder->code.constants = object_tuple(arena, &no_docstring, 1);
  writer->twins = arena_nones(arena, prepared->facts.cells ? code->variables.count : 0);
  for (uint32_t i = 0; i < prepared->closure.count; i++) {
    uint32_t slot = prepared->closure.items[i];
    writer->slots[slot] =
        builder_variable(builder, code->variables.items[slot].name, VARIABLE_FREE);
  }
  builder_explain(builder, ROLE_PREFIX, NULL);
  if (kind) {
    writer_open_converter(writer);
    builder->handler = writer->last_handler;
    emit_generator_prefix(builder);
  } else {
    emit_prefix(builder, false);
  }
}

void writer_open_converter(Writer *writer) {
  if (writer->prepared->converter == NONE)
    return;
  writer->converter = builder_label(writer->builder);
  writer->last_handler = builder_handler(writer->builder, writer->converter, 0, true);
}

void writer_close_converter(Writer *writer) {
  if (writer->converter == NONE)
    return;
  builder_bind(writer->builder, writer->converter);
  for (uint32_t nth = 0; nth < 2; nth++)
    builder_append(writer->builder,
                   code_at(writer->prepared->code, writer->prepared->converter + nth))
        ->handler = NONE;
}

void writer_make_function(Writer *writer, const Object *code) {
  const Indices *closure = &writer->prepared->closure;
  uint32_t *slots = TAKE(writer->builder->arena, uint32_t, closure->count);
  for (uint32_t i = 0; slots && i < closure->count; i++)
    slots[i] = writer_slot(writer, closure->items[i]);
  if (slots)
    emit_function(writer->builder, code, slots, closure->count);
}

// ---- Places ----

Label writer_label(const Writer *writer, uint32_t index) {
  const Stamped *label = &writer->output->labels[writer->prepared->facts.graph->block_of[index]];
  return label->stamp == writer->output->stamp ? label->value : NONE;
}

static uint32_t handler_for(Writer *writer, uint32_t number) {
  Output *output = writer->output;
  const Code *code = writer->prepared->code;
  if (number == NONE)
    return NONE;
  if (converts_stop_iteration(code, code->handlers.items[number].target))
    return writer->last_handler;
  const Handler *handler = &code->handlers.items[number];
  if (output->handlers[number].stamp != output->stamp)
    output->handlers[number] = (Stamped){
        output->stamp, builder_handler(writer->builder, writer_label(writer, handler->target),
                                       handler->depth, handler->lasti)};
  return output->handlers[number].value;
}

void writer_stand_at(Writer *writer, uint32_t index) {
  const Instr *instr = code_at(writer->prepared->code, index);
  writer->builder->position = instr->position;
  writer->builder->handler = handler_for(writer, instr->handler);
  writer->builder->origin = NONE;
}

void writer_stand_between(Writer *writer, uint32_t index) {
  const Code *code = writer->prepared->code;
  Position position = code_at(code, index)->position;
  int32_t line = nearest_line(code, index);
  writer->builder->position = position.line >= 0 ? position : (Position){line, line, -1, -1};
  writer->builder->handler = writer->last_handler;
  writer->builder->origin = NONE;
}

// ---- The frame's dict ----

static void emit_frame_dict(Builder *builder, uint32_t depth) {
  builder_explain(builder, ROLE_CARRY_NAMESPACE, NULL);
  emit_own_frame(builder, depth);
  emit_named(builder, OP_LOAD_ATTR, "f_locals");
}

void namespace_save(Writer *writer, const State *state) {
  if (!state->carries_namespace)
    return;
  emit_frame_dict(writer->builder, state->stack.depth);
  builder_add(writer->builder, OP_STORE_FAST, writer_helper(writer, HELPER_NAMESPACE));
}

void namespace_adopt(Writer *writer, const State *state) {
  Builder *builder = writer->builder;
  if (!state->carries_namespace)
    return;
  emit_frame_dict(builder, 0);
  emit_copy(builder, 1);
  emit_method(builder, "clear");
  emit_call_method(builder, 0);
  emit_pops(builder, 1);
  builder_add(builder, OP_LOAD_FAST, writer_helper(writer, HELPER_NAMESPACE));
  builder_add(builder, OP_DICT_UPDATE, 1);
  emit_pops(builder, 1);
  builder_add(builder, OP_DELETE_FAST, writer_helper(writer, HELPER_NAMESPACE));
}
