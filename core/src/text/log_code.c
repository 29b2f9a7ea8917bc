// Makes a code object of a printed listing. Its bytecode is exact; its tuples hold what was
// printed, and its line table has lines alone.
#include "text/log.h"

#include "base/scan.h"
#include "code/variable_fields.h"
#include "format/exception_table.h"
#include "opcodes/operands.h"

typedef LIST(const Object *) Objects;

typedef struct {
  Arena *arena;
  const LogSection *section;
  const Version *version;
  bool has_offsets;
  uint32_t *offsets; // by row, and one more for the end
  uint32_t *labels;  // offsets, by label
} Layout;

// Where dis prints labels, offsets are there only on request.
static bool has_offsets(const LogSection *section, const Version *version) {
  bool any_pair = false;
  for (uint32_t i = 0; i < section->rows.count; i++) {
    if (!section->rows.items[i].number_count)
      return false;
    any_pair |= section->rows.items[i].number_count == 2;
  }
  return any_pair || !version->dis_prints_labels;
}

static bool lay_out(Arena *arena, const LogSection *section, const Version *version,
                    Layout *layout) {
  uint32_t count = section->rows.count;
  *layout = (Layout){arena,
                     section,
                     version,
                     has_offsets(section, version),
                     NEW(arena, uint32_t, count + 1),
                     arena_nones(arena, count + 2)};
  for (uint32_t i = 0; i < count && arena_ok(arena); i++) {
    const LogRow *row = &section->rows.items[i];
    layout->offsets[i + 1] = layout->offsets[i] + 2 + 2U * version->encodings[row->op].caches;
    if (row->label < count + 2)
      layout->labels[row->label] = layout->offsets[i];
  }
  return arena_ok(arena);
}

static uint32_t offset_of(const Layout *layout, LogPlace place) {
  return !place.is_label                                  ? place.number
         : place.number < layout->section->rows.count + 2 ? layout->labels[place.number]
                                                          : NONE;
}

static Reader meaning_of(const LogRow *row) {
  return (Reader){.bytes = row->meaning ? row->meaning : (const uint8_t *)"",
                  .size = row->meaning_size};
}

// ---- Whether a version fits ----

static bool jump_fits(const Layout *layout, uint32_t index, const OpInfo *info) {
  const LogRow *row = &layout->section->rows.items[index];
  Reader meaning = meaning_of(row);
  LogPlace place;
  if (!scan_text(&meaning, "to") || !log_scan_place(&meaning, &place))
    return true;
  uint32_t from = info->operand == OPERAND_ABSOLUTE ? 0 : layout->offsets[index + 1];
  uint32_t target =
      info->operand == OPERAND_BACKWARD ? from - 2 * row->argument : from + 2 * row->argument;
  uint32_t printed = offset_of(layout, place);
  return place.is_label == layout->version->dis_prints_labels &&
         (printed == NONE || printed == target);
}

// Finds "print" in "NULL + print", by what this version puts around a name.
static bool find_name(const Layout *layout, const LogRow *row, Reader *name) {
  unsigned bits = op_info(layout->version, row->op)->flag_bits;
  const char *form = name_with_flags(layout->arena, layout->version, row->op, "*",
                                     row->argument & ((1U << bits) - 1));
  *name = meaning_of(row);
  if (!form || !row->meaning)
    return true;
  size_t before = strcspn(form, "*");
  size_t after = strlen(form) - before - 1;
  if (before + after > name->size || memcmp(name->bytes, form, before) != 0 ||
      memcmp(name->bytes + name->size - after, form + before + 1, after) != 0)
    return false;
  *name = (Reader){.bytes = name->bytes + before, .size = name->size - before - after};
  return !memchr(name->bytes, '+', name->size);
}

static bool row_fits(const Layout *layout, uint32_t index) {
  const LogRow *row = &layout->section->rows.items[index];
  const OpInfo *info = op_info(layout->version, row->op);
  if (!version_has(layout->version, row->op) ||
      (info->operand != OPERAND_NONE && !row->has_argument) ||
      (layout->has_offsets ? row->numbers[row->number_count - 1] != layout->offsets[index]
                           : !layout->version->dis_prints_labels))
    return false;
  if (op_has_target(info))
    return jump_fits(layout, index, info);
  return info->operand != OPERAND_NAME || find_name(layout, row, &(Reader){0});
}

const LogRow *log_misfit(Arena *arena, const LogSection *section, const Version *version) {
  Layout layout;
  if (!lay_out(arena, section, version, &layout))
    return NULL;
  for (uint32_t i = 0; i < section->rows.count; i++)
    if (!row_fits(&layout, i))
      return &section->rows.items[i];
  bool tables_fit = !section->ranges.count ||
                    (version->has_exception_table &&
                     section->ranges.items[0].start.is_label == version->dis_prints_labels);
  return tables_fit ? NULL : &section->rows.items[section->rows.count - 1];
}

// ---- The tuples ----

typedef struct {
  const Layout *layout;
  size_t *budget;
  const Object *unknown, *unknown_constant;
  Objects constants, names, locals, cells; // with an exception table, all variables are `locals`
  uint32_t free_count, flags;
} Tables;

static void put_at(Tables *tables, Objects *list, uint32_t index, const Object *value) {
  Arena *arena = tables->layout->arena;
  while (list->count <= index && arena_ok(arena)) {
    if (!(*tables->budget)--)
      fail(arena->error, ERROR_LIMIT, NONE,
           "the log's indices are past the limit for a text of its length");
    (void)APPEND(arena, *list,
                 list == &tables->constants ? tables->unknown_constant : tables->unknown);
  }
  if (value && arena_ok(arena))
    list->items[index] = value;
}

static const Object *string_of(Arena *arena, Reader text) {
  return text.size ? object_string_sized(arena, (const char *)text.bytes, text.size) : NULL;
}

static const Object *as_printed(Arena *arena, const Object *string) {
  return string ? object_new(arena, &(Object){.kind = OBJECT_PRINTED,
                                              .size = string->size,
                                              .bytes = string->bytes})
                : NULL;
}

static void note_pair(Tables *tables, const LogRow *row) {
  Arena *arena = tables->layout->arena;
  Reader second = meaning_of(row);
  Reader first = {.bytes = second.bytes, .size = scan_past(&second, ", ") ? second.at - 2 : 0};
  put_at(tables, &tables->locals, row->argument >> 4, string_of(arena, first));
  put_at(
      tables, &tables->locals, row->argument & 15,
      string_of(arena, (Reader){.bytes = second.bytes + second.at, .size = reader_left(&second)}));
}

static void note_row(Tables *tables, const LogRow *row) {
  Arena *arena = tables->layout->arena;
  const Version *version = tables->layout->version;
  const OpInfo *info = op_info(version, row->op);
  Reader meaning = meaning_of(row);
  if (info->operand == OPERAND_CONSTANT) {
    put_at(tables, &tables->constants, row->argument, as_printed(arena, string_of(arena, meaning)));
  } else if (info->operand == OPERAND_NAME) {
    find_name(tables->layout, row, &meaning);
    put_at(tables, &tables->names, row->argument >> info->flag_bits, string_of(arena, meaning));
  } else if (info->operand == OPERAND_LOCAL_PAIR) {
    note_pair(tables, row);
  } else if (info->operand == OPERAND_LOCAL || info->operand == OPERAND_CELL) {
    bool apart = info->operand == OPERAND_CELL && !version->has_one_variable_list;
    put_at(tables, apart ? &tables->cells : &tables->locals, row->argument,
           string_of(arena, meaning));
  }
  if (row->op == OP_COPY_FREE_VARS)
    tables->free_count = row->argument;
  if (row->op == OP_RETURN_GENERATOR || row->op == OP_GEN_START || row->op == OP_YIELD_VALUE)
    tables->flags |= CO_GENERATOR;
}

// The text does not say which locals are parameters, so all count as bound. Nor where the free
// variables start: they are put after all the others, where they disturb nothing.
static void declare_variables(Tables *tables, Code *code) {
  Arena *arena = tables->layout->arena;
  const LogSection *section = tables->layout->section;
  code->header.argument_count = tables->locals.count;
  if (tables->free_count)
    put_at(tables, &tables->cells, tables->free_count - 1, NULL);
  for (uint32_t slot = 0; slot < tables->locals.count; slot++)
    (void)APPEND(arena, code->variables, (Variable){tables->locals.items[slot], VARIABLE_LOCAL});
  for (uint32_t slot = 0; slot < tables->cells.count; slot++)
    (void)APPEND(arena, code->variables, (Variable){tables->cells.items[slot], VARIABLE_FREE});
  for (uint32_t i = 0; code->version->has_one_variable_list && i < section->rows.count; i++) {
    uint32_t slot = section->rows.items[i].argument;
    if (op_info(code->version, section->rows.items[i].op)->operand == OPERAND_CELL &&
        slot < code->variables.count)
      code->variables.items[slot].kind |= VARIABLE_CELL;
  }
}

// ---- The bytes ----

static const Object *write_bytecode(const Layout *layout) {
  uint32_t count = layout->section->rows.count;
  uint8_t *bytes = NEW(layout->arena, uint8_t, layout->offsets[count]);
  for (uint32_t i = 0; bytes && i < count; i++) {
    bytes[layout->offsets[i]] =
        layout->version->encodings[layout->section->rows.items[i].op].opcode;
    bytes[layout->offsets[i] + 1] = (uint8_t)layout->section->rows.items[i].argument;
  }
  return bytes ? object_bytes(layout->arena, bytes, layout->offsets[count]) : NULL;
}

static const Object *write_lines(const Layout *layout) {
  const LogSection *section = layout->section;
  LIST(LineSpan) spans = {0};
  for (uint32_t i = 0; i < section->rows.count; i++) {
    const LogRow *row = &section->rows.items[i];
    bool has_line = row->number_count > layout->has_offsets;
    int32_t line = has_line ? (int32_t)row->numbers[0] : -1;
    if ((!i || has_line || row->has_no_line) &&
        !APPEND(layout->arena, spans, (LineSpan){layout->offsets[i], 0, {line, line, -1, -1}}))
      return NULL;
    spans.items[spans.count - 1].end = layout->offsets[i + 1];
  }
  return line_table_write(layout->arena, layout->version, spans.items, spans.count, section->line);
}

static const Object *write_ranges(const Layout *layout) {
  const LogSection *section = layout->section;
  ExceptionEntries entries = {0};
  uint32_t size = layout->offsets[section->rows.count];
  for (uint32_t i = 0; i < section->ranges.count; i++) {
    const LogRange *range = &section->ranges.items[i];
    ExceptionEntry entry = {offset_of(layout, range->start), offset_of(layout, range->end),
                            offset_of(layout, range->target), range->depth & 0xfffffff,
                            range->lasti};
    // A range that runs to the very end has a label that no row shows.
    entry.end = entry.end == NONE ? size : entry.end + (range->end.is_label ? 0 : 2);
    if (entry.start <= entry.end && entry.end <= size && entry.target < size)
      (void)APPEND(layout->arena, entries, entry);
  }
  return exception_table_write(layout->arena, entries.items, entries.count);
}

const Object *log_code(Arena *arena, const LogSection *section, const Version *version,
                       size_t *budget) {
  Layout layout;
  if (!lay_out(arena, section, version, &layout))
    return NULL;
  Tables tables = {&layout, budget, object_string(arena, "?"),
                   as_printed(arena, object_string(arena, ""))};
  for (uint32_t i = 0; i < section->rows.count && arena_ok(arena); i++)
    note_row(&tables, &section->rows.items[i]);
  const Object *name = section->name ? section->name : object_string(arena, "<listing>");
  Code code = {version,
               {.name = name,
                .qualified_name = version->has_qualified_names ? name : NULL,
                .filename = section->file ? section->file : tables.unknown,
                .first_line = section->line,
                .flags = tables.flags,
                .stack_size = INT32_MAX}};
  declare_variables(&tables, &code);
  CodeObject object = {
      .header = code.header,
      .bytecode = write_bytecode(&layout),
      .constants = object_tuple(arena, tables.constants.items, tables.constants.count),
      .names = object_tuple(arena, tables.names.items, tables.names.count),
      .line_table = write_lines(&layout),
      .exception_table = version->has_exception_table ? write_ranges(&layout) : NULL};
  return arena_ok(arena) && variables_encode(arena, &code, &object) ? object_code(arena, &object)
                                                                    : NULL;
}
