#include "text/assembly.h"

#include "base/scan.h"
#include "code/decode.h"
#include "format/literal.h"
#include "opcodes/operands.h"
#include "text/spelling.h"

enum { POSITION_COLUMN = 48, NOTE_COLUMN = 68, LONGEST_INLINE = 60 };

typedef struct {
  Arena *arena;
  Buffer *buffer;
  const Functions *functions;
  size_t limit;
  const Code *code;
  Pool constants, names;
  VariableIndex variables;
  uint32_t *labels; // by instruction; 0 for none
} Writer;

static void write_reference(void *context, Buffer *buffer, const Object *code) {
  const Writer *writer = context;
  uint32_t number = map_get(&writer->functions->numbers, code);
  if (number == NONE)
    fail(buffer->error, ERROR_REFUSED, NONE,
         "the text form has no place for a code object inside a container");
  put_format(buffer, "@%u", number);
}

static void write_literal(Writer *writer, const Object *value) {
  literal_write(writer->buffer, value, &(CodeSpelling){write_reference, .context = writer},
                writer->limit);
}

static void write_name(Writer *writer, const Object *name) {
  Reader reader = {.bytes = name->bytes, .size = name->size};
  if (name->size && scan_word(&reader, NAME_MARKS).size == name->size)
    put_bytes(writer->buffer, name->bytes, name->size);
  else
    write_literal(writer, name);
}

static void write_field(Writer *writer, const char *word, const Object *name) {
  put_format(writer->buffer, "\n  %s ", word);
  write_name(writer, name);
}

static void write_fields(Writer *writer) {
  const Code *code = writer->code;
  const CodeHeader *header = &code->header;
  if (header->qualified_name)
    write_field(writer, "qualname", header->qualified_name);
  write_field(writer, "file", header->filename);
  put_format(writer->buffer, "\n  line %d\n  flags 0x%x\n  arguments %u %u %u\n  stack %u",
             header->first_line, header->flags, header->argument_count,
             header->positional_only_count, header->keyword_only_count, header->stack_size);
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    write_field(writer, "variable", code->variables.items[slot].name);
    for (size_t i = 0; i < LENGTH(VARIABLE_KINDS); i++)
      if (code->variables.items[slot].kind & VARIABLE_KINDS[i].kind)
        put_format(writer->buffer, " %s", VARIABLE_KINDS[i].word);
    variable_index_add(&writer->variables, &code->variables.items[slot], slot);
  }
  for (uint32_t i = 0; i < code->names->size; i++)
    write_field(writer, "name", code->names->items[i]);
  for (uint32_t i = 0; i < code->constants->size; i++) {
    put_text(writer->buffer, "\n  const ");
    write_literal(writer, code->constants->items[i]);
  }
}

static void write_variable(Writer *writer, uint32_t slot, bool for_cell) {
  const Object *name = writer->code->variables.items[slot].name;
  put_byte(writer->buffer, ' ');
  if (variable_index_find(&writer->variables, name, for_cell) == slot)
    write_name(writer, name);
  else
    put_format(writer->buffer, "$%u", slot);
}

// By its index, where the value alone would not lead back to the same one.
static void write_value(Writer *writer, const Instr *instr, bool is_name) {
  Object twin = *instr->value;
  bool inline_ =
      twin.kind == OBJECT_CODE || (object_same(&twin, instr->value) && twin.size <= LONGEST_INLINE);
  put_byte(writer->buffer, ' ');
  if (!inline_ ||
      pool_search(is_name ? &writer->names : &writer->constants, instr->value) != instr->arg)
    put_format(writer->buffer, "$%u", instr->arg);
  else
    (is_name ? write_name : write_literal)(writer, instr->value);
}

static void write_operand(Writer *writer, const Instr *instr, const OpInfo *info) {
  if (op_has_target(info))
    put_format(writer->buffer, " L%u", writer->labels[instr->target]);
  else if (info->operand == OPERAND_CONSTANT || info->operand == OPERAND_NAME)
    write_value(writer, instr, info->operand == OPERAND_NAME);
  else if (info->operand >= OPERAND_LOCAL)
    write_variable(writer, instr->arg, info->operand == OPERAND_CELL);
  else if (info->operand == OPERAND_NUMBER || instr->arg)
    put_format(writer->buffer, " %u", instr->arg);
  if (info->operand == OPERAND_LOCAL_PAIR)
    write_variable(writer, instr->second_slot, false);
  if (instr->flags)
    put_format(writer->buffer, " flags %u", instr->flags);
  if (instr->least_prefixes)
    put_format(writer->buffer, " wide %u", instr->least_prefixes);
}

static void pad_to(Buffer *buffer, size_t end) {
  do
    put_byte(buffer, ' ');
  while (buffer->size < end && !failed(buffer->error));
}

static void write_position(Buffer *buffer, Position at) {
  if (position_same(at, NO_POSITION))
    put_text(buffer, "at none");
  else if (position_same(at, (Position){at.line, at.line, -1, -1}))
    put_format(buffer, "at %d", at.line);
  else
    put_format(buffer, "at %d:%d..%d:%d", at.line, at.column, at.end_line, at.end_column);
}

static const char *note_on(const Writer *writer, const Instr *instr, const OpInfo *info) {
  const Version *version = writer->code->version;
  if (info->operand == OPERAND_NUMBER)
    return number_meaning(writer->arena, version, instr->op, instr->arg);
  if (info->operand == OPERAND_CONSTANT &&
      (instr->value->height || instr->value->size > LONGEST_INLINE))
    return instr->value->kind == OBJECT_CODE
               ? ""
               : literal_brief(writer->arena, instr->value, LONGEST_INLINE);
  return instr->flags ? name_with_flags(writer->arena, version, instr->op, "it", instr->flags) : "";
}

static void write_instruction(Writer *writer, uint32_t index) {
  Buffer *buffer = writer->buffer;
  const Instr *instr = code_at(writer->code, index);
  const OpInfo *info = code_info(writer->code, index);
  size_t start = buffer->size + 1;
  put_text(buffer, "\n    ");
  put_text(buffer, op_name(instr->op));
  write_operand(writer, instr, info);
  pad_to(buffer, start + POSITION_COLUMN);
  write_position(buffer, instr->position);
  put_text(buffer, instr->splits_lines ? " entry" : "");
  put_text(buffer, instr->joins_lines ? " joined" : "");
  const char *note = note_on(writer, instr, info);
  if (note && *note) {
    pad_to(buffer, start + NOTE_COLUMN);
    put_format(buffer, "# %s", note);
  }
}

static void write_handler(const Writer *writer, uint32_t number) {
  if (number == NONE) {
    put_text(writer->buffer, "\n  try none");
    return;
  }
  const Handler *handler = &writer->code->handlers.items[number];
  put_format(writer->buffer, "\n  try L%u depth %u%s", writer->labels[handler->target],
             handler->depth, handler->lasti ? " lasti" : "");
}

static uint32_t *number_labels(Arena *arena, const Code *code) {
  uint32_t *labels = NEW(arena, uint32_t, code->instrs.count);
  for (uint32_t i = 0; labels && i < code->instrs.count; i++) {
    if (op_has_target(code_info(code, i)))
      labels[code_at(code, i)->target] = 1;
    if (code_at(code, i)->handler != NONE)
      labels[code->handlers.items[code_at(code, i)->handler].target] = 1;
  }
  for (uint32_t i = 0, given = 0; labels && i < code->instrs.count; i++)
    labels[i] = labels[i] ? ++given : 0;
  return labels;
}

static void write_block(Writer writer, const Version *version, uint32_t number) {
  const Code *code = writer.code =
      decode(writer.arena, version, function_code(writer.functions, number), NULL);
  if (!code || !(writer.labels = number_labels(writer.arena, code)))
    return;
  writer.constants = (Pool){.arena = writer.arena, .first = code->constants};
  writer.names = (Pool){.arena = writer.arena, .first = code->names};
  writer.variables.names.arena = writer.arena;
  put_format(writer.buffer, "\ncode @%u ", number);
  write_name(&writer, code->header.name);
  write_fields(&writer);
  put_byte(writer.buffer, '\n');
  for (uint32_t i = 0, handler = NONE;
       i < code->instrs.count && writer.buffer->size <= writer.limit; i++) {
    if (writer.labels[i])
      put_format(writer.buffer, "\nL%u:", writer.labels[i]);
    if (code_at(code, i)->handler != handler)
      write_handler(&writer, handler = code_at(code, i)->handler);
    write_instruction(&writer, i);
  }
  put_byte(writer.buffer, '\n');
}

bool assembly_write(Arena *arena, const Module *module, Buffer *buffer) {
  Functions functions;
  if (!functions_list(arena, module, &functions))
    return false;
  put_format(buffer, "opsplit-assembly %d\npython %s\n", ASSEMBLY_VERSION, module->version->name);
  if (memcmp(module->header, &(uint8_t[sizeof module->header]){0}, sizeof module->header) != 0) {
    Reader header = {.bytes = module->header, .size = sizeof module->header};
    put_text(buffer, "header");
    while (reader_left(&header))
      put_format(buffer, " 0x%x", read_word(&header));
    put_byte(buffer, '\n');
  }
  Arena scratch = arena_scratch(arena);
  Writer writer = {&scratch, buffer, &functions, output_limit(module)};
  for (uint32_t i = 0; i < functions.list.count && arena_ok(arena); i++) {
    write_block(writer, module->version, i);
    output_within_limit(arena, module, buffer->size);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return arena_ok(arena);
}
