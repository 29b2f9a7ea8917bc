#include "report/diff_report.h"

#include "base/utf8.h"

enum { ROWS_BEFORE = 3, ROWS_AFTER = 6, COLUMN_WIDTH = 46 };

// What is printed for an instruction, but for offsets and indices, which move with any change.
static const char *spelling_of(const Listing *listing, uint32_t index) {
  const Instr *instr = code_at(listing->code, index);
  const OpInfo *info = code_info(listing->code, index);
  const char *name = op_name(instr->op);
  if (op_has_target(info) || info->operand == OPERAND_NONE)
    return name;
  if (info->operand == OPERAND_CONSTANT && instr->value && instr->value->kind == OBJECT_CODE)
    return arena_printf(listing->arena, "%s <code %s>", name,
                        object_text(instr->value->code->header.name));
  const char *meaning = listing_meaning(listing, index);
  if (meaning && *meaning)
    return arena_printf(listing->arena, "%s %s", name, meaning);
  return arena_printf(listing->arena, "%s %u", name, instr->arg);
}

static Indices keys_of(Values *values, const Listing *listing) {
  Arena *arena = listing->arena;
  Indices keys = {0};
  for (uint32_t i = 0; i < listing->code->instrs.count && arena_ok(arena); i++) {
    const char *spelling = spelling_of(listing, i);
    Object *text = spelling ? NEW(arena, Object, 1) : NULL;
    if (!text)
      break;
    *text = (Object){.kind = OBJECT_STRING,
                     .size = (uint32_t)strlen(spelling),
                     .bytes = (const uint8_t *)spelling};
    (void)APPEND(arena, keys, value_number(values, text));
  }
  return keys;
}

// The two may part in rows that read alike, as under other handlers, or far from each other.
static void mark_parting(SideBySide *sides, const Comparison *comparison) {
  sides->parting = NONE;
  for (uint32_t i = 0; i < sides->rows.count; i++) {
    AlignedRow *row = &sides->rows.items[i];
    if ((row->old != NONE && row->old == comparison->old_index) ||
        (row->new != NONE && row->new == comparison->new_index)) {
      sides->parting = sides->parting == NONE ? i : sides->parting;
      row->is_same &= row->old != comparison->old_index || row->new != comparison->new_index;
    }
  }
}

bool side_by_side_make(Arena *arena, const Version *version, const CodeObject *old,
                       const CodeObject *new, const Comparison *comparison, SideBySide *sides) {
  *sides = (SideBySide){0};
  if (!listing_make(arena, version, old, &sides->old) ||
      !listing_make(arena, version, new, &sides->new))
    return false;
  Values values = {arena};
  Indices old_keys = keys_of(&values, &sides->old);
  Indices new_keys = keys_of(&values, &sides->new);
  if (!arena_ok(arena) || !align(arena, &old_keys, &new_keys, &sides->rows))
    return false;
  mark_parting(sides, comparison);
  return true;
}

// ---- As text ----

static const char *cell_of(const Listing *listing, uint32_t index) {
  if (index == NONE)
    return "";
  Arena *arena = listing->arena;
  const Instr *instr = code_at(listing->code, index);
  const char *spelling = spelling_of(listing, index);
  const char *target =
      op_has_target(code_info(listing->code, index)) ? listing_meaning(listing, index) : "";
  uint32_t handler = listing->stacks && listing->stacks->before[index]
                         ? stacks_handler_target(listing->stacks, index)
                         : NONE;
  const char *guard = handler == NONE ? ""
                                      : arena_printf(arena, " [raises to %u]",
                                                     code_at(listing->code, handler)->origin);
  if (!arena_ok(arena))
    return NULL;
  return printable(arena, arena_printf(arena, "%5u  %s%s%s%s", instr->origin, spelling,
                                       *target ? " " : "", target, guard));
}

static uint32_t width_of(const char *text) {
  uint32_t width = 0;
  for (; *text; text++)
    width += (*text & 0xc0) != 0x80;
  return width;
}

static char mark_of(const AlignedRow *row) {
  if (row->old == NONE)
    return '+';
  if (row->new == NONE)
    return '-';
  return row->is_same ? ' ' : '!';
}

const char *side_by_side_excerpt(const SideBySide *sides) {
  Arena *arena = sides->old.arena;
  if (sides->parting == NONE)
    return NULL;
  Buffer text = {.error = arena->error};
  uint32_t first = sides->parting > ROWS_BEFORE ? sides->parting - ROWS_BEFORE : 0;
  for (uint32_t i = first; i < sides->rows.count && i <= sides->parting + ROWS_AFTER; i++) {
    const AlignedRow *row = &sides->rows.items[i];
    const char *old = cell_of(&sides->old, row->old);
    const char *new = cell_of(&sides->new, row->new);
    if (!old || !new)
      break;
    int padding = width_of(old) < COLUMN_WIDTH ? COLUMN_WIDTH - (int)width_of(old) : 0;
    put_format(&text, "%s%s%*s %c%s\n", i == sides->parting ? "->" : "  ", old, padding, "",
               mark_of(row), new);
  }
  return buffer_finish(&text, arena);
}

// ---- As JSON ----

static uint32_t offset_of(const Listing *listing, uint32_t index) {
  return index == NONE ? NONE : code_at(listing->code, index)->origin;
}

void side_by_side_report(const SideBySide *sides, Json rows) {
  for (uint32_t i = 0; i < sides->rows.count; i++) {
    const AlignedRow *row = &sides->rows.items[i];
    Json object = json_object(rows, NULL);
    json_index(object, "old", offset_of(&sides->old, row->old));
    json_index(object, "new", offset_of(&sides->new, row->new));
    json_bool(object, "same", row->is_same);
    if (i == sides->parting)
      json_bool(object, "parting", true);
  }
}
