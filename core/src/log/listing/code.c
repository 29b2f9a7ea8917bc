// Makes a code object of a printed listing. Its bytecode is exact; its tuples hold what was
// printed, and its line table has lines alone.
#include "log/listing/listing.h"

#include "code/variable_fields.h"
#include "format/exception_table.h"
#include "opcodes/operands.h"

typedef LIST(const Object *) Objects;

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
  Reader second = log_meaning_of(row);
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
  Reader meaning = log_meaning_of(row);
  if (info->operand == OPERAND_CONSTANT) {
    put_at(tables, &tables->constants, row->argument, as_printed(arena, string_of(arena, meaning)));
  } else if (info->operand == OPERAND_NAME) {
    log_find_name(tables->layout, row, &meaning);
    put_at(tables, &tables->names, row->argument >> info->flag_bits, string_of(arena, meaning));
  } else if (info->operand == OPERAND_LOCAL_PAIR) {
    note_pair(tables, row);
  } else if (info->operand == OPERAND_LOCAL || info->operand == OPERAND_CELL) {
    bool apart = info->operand == OPERAND_CELL && !version->has_one_variable_list;
    put_at(tables, apart ? &tables->cells : &tables->locals, row->argument,
           string_of(arena, meaning));
  }
  // A later one is the original's, which a resume function holds as dead code.
  if (row->op == OP_COPY_FREE_VARS && !tables->free_count)
    tables->free_count = row->argument;
  if (row->op == OP_RETURN_GENERATOR || row->op == OP_GEN_START || row->op == OP_YIELD_VALUE)
    tables->flags |= CO_GENERATOR;
}

// With one list of variables, the free ones are its last. Those that show are the cells that no
// MAKE_CELL makes. If none shows, they are put after all the others, where they disturb nothing.
static uint32_t first_free_slot(const Tables *tables, const uint8_t *kinds) {
  uint32_t first = tables->locals.count;
  for (uint32_t slot = tables->locals.count; slot-- > 0 && !(kinds[slot] & VARIABLE_LOCAL);)
    first = kinds[slot] & VARIABLE_FREE ? slot : first;
  return tables->locals.count - first <= tables->free_count ? first : tables->locals.count;
}

static uint8_t *kinds_shown(const Tables *tables) {
  const Layout *layout = tables->layout;
  uint8_t *kinds = NEW(layout->arena, uint8_t, tables->locals.count);
  bool is_past_prefix = false; // a resume function holds its original's prefix too, as dead code
  for (uint32_t i = 0;
       kinds && layout->version->has_one_variable_list && i < layout->section->rows.count; i++) {
    const LogRow *row = &layout->section->rows.items[i];
    const OpInfo *info = op_info(layout->version, row->op);
    is_past_prefix |= row->op == OP_RESUME;
    if (row->argument >= tables->locals.count)
      continue;
    if (info->operand == OPERAND_CELL)
      kinds[row->argument] |= info->access == ACCESS_WRAP && !is_past_prefix
                                  ? VARIABLE_CELL | VARIABLE_LOCAL
                                  : VARIABLE_FREE;
    else if (info->operand == OPERAND_LOCAL && info->access == ACCESS_STORE)
      kinds[row->argument] |= VARIABLE_LOCAL;
  }
  return kinds;
}

// The text does not say which locals are parameters, so all count as bound.
static void declare_variables(Tables *tables, Code *code) {
  Arena *arena = tables->layout->arena;
  const uint8_t *kinds = kinds_shown(tables);
  if (!kinds)
    return;
  uint32_t first_free = first_free_slot(tables, kinds);
  uint32_t unseen = tables->free_count - (tables->locals.count - first_free);
  code->header.argument_count = first_free;
  if (unseen)
    put_at(tables, &tables->cells, unseen - 1, NULL);
  for (uint32_t slot = 0; slot < tables->locals.count; slot++) {
    uint8_t kind =
        VARIABLE_LOCAL | (kinds[slot] & (VARIABLE_CELL | VARIABLE_FREE) ? VARIABLE_CELL : 0);
    (void)APPEND(arena, code->variables,
                 (Variable){tables->locals.items[slot], slot < first_free ? kind : VARIABLE_FREE});
  }
  for (uint32_t slot = 0; slot < tables->cells.count; slot++)
    (void)APPEND(arena, code->variables, (Variable){tables->cells.items[slot], VARIABLE_FREE});
}

// ---- The bytes ----

static const Object *write_bytecode(const Layout *layout) {
  const OpEncoding *encodings = layout->version->encodings;
  uint8_t *bytes = NEW(layout->arena, uint8_t, layout->size);
  for (uint32_t at = 0; bytes && at < layout->size; at += 2)
    bytes[at] = encodings[OP_NOP].opcode;
  for (uint32_t i = 0; bytes && i < layout->section->rows.count; i++) {
    const LogRow *row = &layout->section->rows.items[i];
    memset(bytes + layout->offsets[i], 0, log_row_end(layout, i) - layout->offsets[i]);
    bytes[layout->offsets[i]] = encodings[row->op].opcode;
    bytes[layout->offsets[i] + 1] = (uint8_t)row->argument;
  }
  return bytes ? object_bytes(layout->arena, bytes, layout->size) : NULL;
}

// A line holds until the next one is printed, but not across a gap.
static const Object *write_lines(const Layout *layout) {
  const LogSection *section = layout->section;
  LIST(LineSpan) spans = {0};
  for (uint32_t i = 0, end = 0; i < section->rows.count; end = log_row_end(layout, i++)) {
    const LogRow *row = &section->rows.items[i];
    bool has_line = row->number_count > layout->has_offsets;
    int32_t line = has_line ? (int32_t)row->numbers[0] : -1;
    bool starts_span =
        !i || has_line || row->has_no_line || row->has_position || layout->offsets[i] > end;
    if (layout->offsets[i] > end &&
        !APPEND(layout->arena, spans, (LineSpan){end, layout->offsets[i], {-1, -1, -1, -1}}))
      return NULL;
    if (starts_span &&
        !APPEND(layout->arena, spans,
                (LineSpan){layout->offsets[i], 0,
                           row->has_position ? row->position : (Position){line, line, -1, -1}}))
      return NULL;
    spans.items[spans.count - 1].end = log_row_end(layout, i);
  }
  uint32_t end = layout->offsets[section->rows.count];
  if (layout->size > end &&
      !APPEND(layout->arena, spans, (LineSpan){end, layout->size, {-1, -1, -1, -1}}))
    return NULL;
  return line_table_write(layout->arena, layout->version, spans.items, spans.count,
                          section->place.line);
}

// These are kept as long as the code object is.
static void note_printed(const Layout *layout, Printed *printed) {
  Arena *arena = arena_root(layout->arena);
  uint32_t end = 0;
  *printed = (Printed){0};
  for (uint32_t i = 0; i < layout->section->rows.count; end = log_row_end(layout, i++)) {
    const LogRow *row = &layout->section->rows.items[i];
    if (layout->offsets[i] > end)
      (void)APPEND(arena, printed->gaps, (Gap){end, layout->offsets[i]});
    if (row->specialised && !printed->specialised)
      printed->specialised = NEW(arena, const char *, layout->size / 2);
    if (printed->specialised)
      printed->specialised[layout->offsets[i] / 2] = row->specialised;
    printed->has_positions |= row->has_position;
  }
  if (layout->size > end)
    (void)APPEND(arena, printed->gaps, (Gap){end, NONE});
}

static const Object *write_ranges(const Layout *layout) {
  const LogSection *section = layout->section;
  ExceptionEntries entries = {0};
  uint32_t size = layout->size;
  for (uint32_t i = 0; i < section->ranges.count; i++) {
    const LogRange *range = &section->ranges.items[i];
    ExceptionEntry entry = {log_offset_of(layout, range->start), log_offset_of(layout, range->end),
                            log_offset_of(layout, range->target), range->depth & 0xfffffff,
                            range->lasti};
    // A range that runs to the very end has a label that no row shows.
    entry.end = entry.end == NONE ? size : entry.end + (range->end.is_label ? 0 : 2);
    if (entry.start <= entry.end && entry.end <= size && entry.target < size)
      (void)APPEND(layout->arena, entries, entry);
  }
  return exception_table_write(layout->arena, entries.items, entries.count);
}

const Object *log_code(Arena *arena, const LogSection *section, const Version *version,
                       size_t *budget, Printed *printed) {
  Layout layout;
  if (!log_lay_out(arena, section, version, &layout))
    return NULL;
  if (layout.size / 8 > *budget) {
    fail(arena->error, ERROR_LIMIT, NONE,
         "the log's offsets are past the limit for a text of its length");
    return NULL;
  }
  *budget -= layout.size / 8;
  note_printed(&layout, printed);
  Tables tables = {&layout, budget, object_string(arena, "?"),
                   as_printed(arena, object_string(arena, ""))};
  for (uint32_t i = 0; i < section->rows.count && arena_ok(arena); i++)
    note_row(&tables, &section->rows.items[i]);
  const Place *place = &section->place;
  const Object *name = object_string(arena, place->name ? place->name : "<listing>");
  Code code = {version,
               {.name = name,
                .qualified_name = version->has_qualified_names ? name : NULL,
                .filename = place->file ? object_string(arena, place->file) : tables.unknown,
                .first_line = place->line,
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
