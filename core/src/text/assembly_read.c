#include "text/assembly.h"

#include "analysis/verify.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "code/assemble.h"
#include "code/builder.h"
#include "format/literal.h"
#include "text/spelling.h"

typedef struct {
  Reader text;   // from its `code` line to the next
  uint32_t line; // of the `code` line
  bool started;
  const Object *object;
} TextBlock;

typedef struct {
  Arena *arena;
  Module *module;
  TextFaults *faults;
  Pool numbers; // parallel to `blocks`
  LIST(TextBlock) blocks;
} Document;

// Reads one block. An instruction's origin is its line in the text.
typedef struct {
  Document *document;
  Arena arena;
  Reader line;
  CodeSpelling codes;
  Builder builder;
  LIST(const Object *) constants, names;
  VariableIndex variables;
  Pool labels;            // parallel to the builder's
  Indices first_mentions; // the same: a line
} Parser;

static bool expected(Arena *arena, const char *what) {
  return fail(arena->error, ERROR_INPUT, NONE, "expected %s", what);
}

static bool at_line_end(Reader *line) {
  return scan_blanks(line) || peek_byte(line) == '#';
}

// An error from a block that this line refers to has its line already.
static bool blame_line(Arena *arena, uint32_t line) {
  if (!arena_ok(arena) && arena->error->position == NONE)
    arena->error->position = line;
  return arena_ok(arena);
}

// ---- Operands ----

static uint32_t read_count(Parser *parser, uint32_t most) {
  int64_t value = 0;
  if (!scan_integer(&parser->line, 0, most, &value))
    fail(parser->arena.error, ERROR_INPUT, NONE, "expected a number from 0 to %u", most);
  return (uint32_t)value;
}

static int32_t read_signed(Parser *parser) {
  int64_t value = 0;
  if (!scan_integer(&parser->line, INT32_MIN, INT32_MAX, &value))
    expected(&parser->arena, "a number");
  return (int32_t)value;
}

static const Object *read_literal(Parser *parser) {
  return literal_read(&parser->arena, parser->builder.code.version, &parser->line, &parser->codes);
}

// As in Python, a name may have letters beyond ASCII.
static Reader scan_name(Reader *line, const char *marks) {
  Reader name = scan_word(line, marks);
  for (uint8_t byte;
       (byte = peek_byte(line)) && (byte >= 0x80 || is_word_byte(byte) || strchr(marks, byte));
       line->at++)
    name.size++;
  return name;
}

static const Object *read_name(Parser *parser) {
  Reader word = scan_name(&parser->line, NAME_MARKS);
  if (word.size && is_utf8(word.bytes, word.size))
    return object_string_sized(&parser->arena, (const char *)word.bytes, word.size);
  if (peek_byte(&parser->line) == '\'' || peek_byte(&parser->line) == '"')
    return read_literal(parser);
  expected(&parser->arena, "a name");
  return NULL;
}

static Label read_label(Parser *parser) {
  const Object *name = read_name(parser);
  Label label = name ? pool_search(&parser->labels, name) : NONE;
  if (label == parser->builder.labels.count &&
      APPEND(&parser->arena, parser->first_mentions, parser->builder.origin))
    builder_label(&parser->builder);
  return arena_ok(&parser->arena) ? label : NONE;
}

static uint32_t read_index(Parser *parser, uint32_t count, const char *what) {
  uint32_t index = read_count(parser, INT32_MAX);
  if (index >= count)
    fail(parser->arena.error, ERROR_INPUT, NONE, "there is no %s $%u: %u are declared above", what,
         index, count);
  return index;
}

static uint32_t declare_variable(Parser *parser, const Object *name, uint8_t kind) {
  uint32_t slot = builder_variable(&parser->builder, name, kind);
  variable_index_add(&parser->variables, &(Variable){name, kind}, slot);
  return slot;
}

// A local needs no declaration.
static uint32_t read_variable(Parser *parser, bool for_cell) {
  if (scan_text(&parser->line, "$"))
    return read_index(parser, parser->builder.code.variables.count, "variable");
  const Object *name = read_name(parser);
  uint32_t slot = variable_index_find(&parser->variables, name, for_cell);
  if (slot == NONE && name && for_cell)
    fail(parser->arena.error, ERROR_INPUT, NONE, "%.80s is not declared as a cell or free variable",
         object_text(name));
  return slot == NONE ? declare_variable(parser, name, VARIABLE_LOCAL) : slot;
}

static void read_value(Parser *parser, Instr *instr, bool is_name) {
  if (!scan_text(&parser->line, "$")) {
    instr->arg = NONE;
    instr->value = is_name ? read_name(parser) : read_literal(parser);
    return;
  }
  instr->arg = read_index(parser, is_name ? parser->names.count : parser->constants.count,
                          is_name ? "name" : "constant");
  if (arena_ok(&parser->arena))
    instr->value = (is_name ? parser->names.items : parser->constants.items)[instr->arg];
}

static void read_operand(Parser *parser, Instr *instr, const OpInfo *info) {
  scan_blanks(&parser->line);
  if (op_has_target(info))
    instr->target = read_label(parser);
  else if (info->operand == OPERAND_CONSTANT || info->operand == OPERAND_NAME)
    read_value(parser, instr, info->operand == OPERAND_NAME);
  else if (info->operand >= OPERAND_LOCAL)
    instr->arg = read_variable(parser, info->operand == OPERAND_CELL);
  else if (info->operand == OPERAND_NUMBER || is_digit(peek_byte(&parser->line)))
    instr->arg = read_count(parser, UINT32_MAX);
  if (info->operand == OPERAND_LOCAL_PAIR)
    instr->second_slot = read_variable(parser, false);
}

static Position read_position(Parser *parser) {
  Position at = NO_POSITION;
  if (scan_text(&parser->line, "none"))
    return at;
  at.line = at.end_line = read_signed(parser);
  if (scan_text(&parser->line, ":")) {
    at.column = read_signed(parser);
    at.end_line = scan_text(&parser->line, "..") ? read_signed(parser) : -1;
    at.end_column = scan_text(&parser->line, ":") ? read_signed(parser) : -2;
  }
  if (at.line < 0 || at.end_line < at.line || at.column < -1 || at.end_column < -1)
    expected(&parser->arena,
             "a position such as 3 or 3:4..3:9 that does not end on an earlier line");
  return at;
}

// ---- Lines ----

static void read_instruction(Parser *parser, Reader word) {
  Builder *builder = &parser->builder;
  const Version *version = builder->code.version;
  if (!word.size) {
    expected(&parser->arena, "an instruction, a label or a declaration");
    return;
  }
  Op op = op_named((const char *)word.bytes, word.size);
  if (op == OP_INVALID || !version_has(version, op) || op == OP_EXTENDED_ARG) {
    fail(parser->arena.error, ERROR_INPUT, NONE,
         op == OP_EXTENDED_ARG ? "%.*s is added by the assembler for Python %s"
                               : "'%.*s' is not an instruction of Python %s",
         word.size < 60 ? (int)word.size : 60, word.bytes, version->name);
    return;
  }
  const OpInfo *info = op_info(version, op);
  Instr instr = {.op = (uint8_t)op, .handler = builder->handler, .origin = builder->origin};
  read_operand(parser, &instr, info);
  if (scan_text(&parser->line, "flags"))
    instr.flags = (uint8_t)read_count(parser, (1U << info->flag_bits) - 1);
  if (scan_text(&parser->line, "wide"))
    instr.least_prefixes = (uint8_t)read_count(parser, 3);
  if (scan_text(&parser->line, "at"))
    builder->position = read_position(parser);
  instr.position = builder->position;
  instr.splits_lines = scan_text(&parser->line, "entry");
  instr.joins_lines = scan_text(&parser->line, "joined");
  builder_append(builder, &instr);
}

static void read_handler(Parser *parser) {
  Builder *builder = &parser->builder;
  builder->handler = NONE;
  if (!builder->code.version->has_exception_table)
    expected(&parser->arena, "SETUP_FINALLY, as this version has no exception table");
  if (scan_text(&parser->line, "none"))
    return;
  Label target = read_label(parser);
  uint32_t depth = scan_text(&parser->line, "depth") ? read_count(parser, 1 << 28) : 0;
  builder->handler = builder_handler(builder, target, depth, scan_text(&parser->line, "lasti"));
}

static void read_declaration(Parser *parser) {
  const Object *name = read_name(parser);
  uint8_t kind = 0;
  for (size_t i = 0; i < LENGTH(VARIABLE_KINDS); i++)
    kind |= scan_text(&parser->line, VARIABLE_KINDS[i].word) ? VARIABLE_KINDS[i].kind : 0;
  declare_variable(parser, name, kind ? kind : VARIABLE_LOCAL);
}

static bool read_header_field(Parser *parser, CodeHeader *header) {
  Reader *line = &parser->line;
  if (header->qualified_name && scan_text(line, "qualname")) {
    header->qualified_name = read_name(parser);
  } else if (scan_text(line, "file")) {
    header->filename = read_name(parser);
  } else if (scan_text(line, "line")) {
    header->first_line = read_signed(parser);
  } else if (scan_text(line, "flags")) {
    header->flags = read_count(parser, INT32_MAX);
  } else if (scan_text(line, "stack")) {
    header->stack_size = read_count(parser, INT32_MAX);
  } else if (scan_text(line, "arguments")) {
    header->argument_count = read_count(parser, INT32_MAX);
    header->positional_only_count = read_count(parser, INT32_MAX);
    header->keyword_only_count = read_count(parser, INT32_MAX);
  } else {
    return false;
  }
  return true;
}

static void bind_label(Parser *parser) {
  Label label = read_label(parser);
  if (label != NONE && parser->builder.labels.items[label] != NONE)
    expected(&parser->arena, "a label that is not already in use");
  builder_bind(&parser->builder, label);
  scan_text(&parser->line, ":");
}

static void read_statement(Parser *parser) {
  Reader *line = &parser->line;
  Reader ahead = *line;
  if (scan_name(&ahead, "").size && scan_text(&ahead, ":"))
    bind_label(parser);
  if (at_line_end(line) || read_header_field(parser, &parser->builder.code.header))
    return;
  if (scan_text(line, "variable"))
    read_declaration(parser);
  else if (scan_text(line, "name"))
    (void)APPEND(&parser->arena, parser->names, read_name(parser));
  else if (scan_text(line, "const"))
    (void)APPEND(&parser->arena, parser->constants, read_literal(parser));
  else if (scan_text(line, "try"))
    read_handler(parser);
  else
    read_instruction(parser, scan_word(line, ""));
}

static bool end_line(Arena *arena, Reader *line, uint32_t number) {
  if (!at_line_end(line))
    expected(arena, "the end of the line");
  return blame_line(arena, number);
}

// ---- Blocks ----

static bool check_labels(Parser *parser) {
  const Builder *builder = &parser->builder;
  for (Label label = 0; label < builder->labels.count; label++)
    if (builder->labels.items[label] >= builder->code.instrs.count)
      return fail(parser->arena.error, ERROR_INPUT, parser->first_mentions.items[label],
                  "the label %.60s marks no instruction",
                  object_text(parser->labels.values.items[label]));
  return true;
}

static const Object *finish_block(Parser *parser, uint32_t line) {
  Document *document = parser->document;
  Arena *arena = &parser->arena;
  parser->builder.code.constants =
      object_tuple(arena, parser->constants.items, parser->constants.count);
  parser->builder.code.names = object_tuple(arena, parser->names.items, parser->names.count);
  Code *code = check_labels(parser) ? builder_finish(&parser->builder) : NULL;
  const Object *object = assemble(arena, code);
  Faults faults = {0};
  if (!code || !object || !verify_object(arena, code->version, object->code, &faults))
    return NULL;
  for (uint32_t i = 0; i < faults.count; i++) {
    Fault fault = faults.items[i];
    fault.message = arena_printf(document->arena, "%s", fault.message);
    (void)APPEND(
        document->arena, *document->faults,
        (TextFault){object, fault,
                    fault.index < code->instrs.count ? code_at(code, fault.index)->origin : line});
  }
  return object;
}

static const Object *read_block(Parser *parser, TextBlock block) {
  const Version *version = parser->document->module->version;
  Arena *arena = &parser->arena;
  CodeHeader header = {.filename = object_string(arena, "<assembly>"),
                       .first_line = 1,
                       .flags = CO_OPTIMIZED | CO_NEWLOCALS};
  builder_start(&parser->builder, arena, version, &header);
  parser->variables.names.arena = parser->labels.arena = arena;
  parser->line = read_line(&block.text);
  scan_past(&parser->line, "@");
  read_count(parser, INT32_MAX);
  parser->builder.code.header.name = read_name(parser);
  parser->builder.code.header.qualified_name =
      version->has_qualified_names ? parser->builder.code.header.name : NULL;
  for (uint32_t line = block.line;
       end_line(arena, &parser->line, line) && reader_left(&block.text);) {
    parser->builder.origin = ++line;
    parser->line = read_line(&block.text);
    read_statement(parser);
  }
  const Object *object = arena_ok(arena) ? finish_block(parser, block.line) : NULL;
  return blame_line(arena, block.line) ? object : NULL;
}

static const Object *block_numbered(void *context, uint32_t number, unsigned depth);

static const Object *block_at(Document *document, uint32_t index, unsigned depth) {
  TextBlock *block = &document->blocks.items[index];
  if (block->started) {
    if (!block->object)
      expected(document->arena, "a block that does not hold this one");
    return block->object;
  }
  Parser *parser = NEW(document->arena, Parser, 1);
  if (!parser)
    return NULL;
  block->started = true;
  parser->document = document;
  parser->arena = arena_scratch(document->arena);
  parser->codes = (CodeSpelling){NULL, block_numbered, document, depth + 1};
  block->object = read_block(parser, *block);
  arena_free(&parser->arena);
  return block->object;
}

static uint32_t index_of_block(Document *document, uint32_t number) {
  const Object *key = object_int(document->arena, (int32_t)number);
  return key ? pool_search(&document->numbers, key) : NONE;
}

static const Object *block_numbered(void *context, uint32_t number, unsigned depth) {
  Document *document = context;
  uint32_t index = index_of_block(document, number);
  if (index >= document->blocks.count)
    fail(document->arena->error, ERROR_INPUT, NONE, "there is no block `code @%u`", number);
  else if (depth + 1 >= MAX_NESTING)
    fail(document->arena->error, ERROR_LIMIT, NONE, "code is nested past marshal's limit of 2,000");
  return arena_ok(document->arena) ? block_at(document, index, depth) : NULL;
}

// ---- The document ----

static void read_preamble(Document *document, Reader *line, bool *has_format) {
  Module *module = document->module;
  int64_t number = 0;
  if (!*has_format) {
    *has_format = scan_text(line, "opsplit-assembly") && scan_integer(line, 1, INT32_MAX, &number);
    if (!*has_format)
      expected(document->arena, "`opsplit-assembly 1`, which starts assembly text");
    else if (number > ASSEMBLY_VERSION)
      fail(document->arena->error, ERROR_INPUT, NONE,
           "this text is in format %d, from a newer opsplit", (int)number);
  } else if (scan_text(line, "python")) {
    Reader word = scan_word(line, ".");
    const Object *name = object_string_sized(document->arena, (const char *)word.bytes, word.size);
    module->version = name ? version_required(document->arena->error, object_text(name)) : NULL;
  } else if (scan_text(line, "header")) {
    for (size_t i = 0; i < sizeof module->header; i++, number >>= 8) {
      if (i % 4 == 0 && !scan_integer(line, 0, i ? UINT32_MAX : 3, &number))
        expected(document->arena, "the header's three numbers");
      module->header[i] = (uint8_t)number;
    }
  } else {
    expected(document->arena, "`python`, `header` or `code @N`");
  }
}

static void start_block(Document *document, Reader *line, Reader rest, uint32_t number) {
  int64_t name = 0;
  if (!document->module->version)
    expected(document->arena, "a line such as `python 3.12` before the first block");
  else if (!scan_integer(line, 0, INT32_MAX, &name) ||
           index_of_block(document, (uint32_t)name) != document->blocks.count)
    expected(document->arena, "a number that no other block has");
  if (document->blocks.count)
    document->blocks.items[document->blocks.count - 1].text.size = rest.at;
  (void)APPEND(document->arena, document->blocks, (TextBlock){rest, number});
}

bool assembly_read(Arena *arena, const uint8_t *text, size_t size, Module *module,
                   TextFaults *faults) {
  Document document = {arena, module, faults, .numbers = {.arena = arena}};
  Reader reader = text_reader(text, size);
  bool has_format = false;
  *module = (Module){.size = size};
  if (!input_within_limit(arena, size, "text"))
    return false;
  for (uint32_t number = 1; reader_left(&reader) && arena_ok(arena); blame_line(arena, number++)) {
    Reader rest = reader;
    Reader line = read_line(&reader);
    if (has_format && scan_text(&line, "code") && scan_text(&line, "@")) {
      start_block(&document, &line, rest, number);
    } else if (!document.blocks.count && !at_line_end(&line)) {
      read_preamble(&document, &line, &has_format);
      end_line(arena, &line, number);
    }
  }
  if (!document.blocks.count)
    expected(arena, "assembly text with a block `code @0`");
  for (uint32_t i = 0; i < document.blocks.count && arena_ok(arena); i++)
    block_at(&document, i, 1);
  module->root = document.blocks.count && arena_ok(arena) ? document.blocks.items[0].object : NULL;
  return module->root != NULL;
}
