// Lays a printed listing out as one version would, and says whether that version can have printed
// it: by its names, offsets, jump targets and operands.
#include "log/listing/listing.h"

#include "opcodes/operands.h"
#include "opcodes/specialised.h"

#include <stdlib.h>

enum { MAX_OFFSET = 1 << 22 };

// Where dis prints labels, offsets are there only on request.
static bool has_offsets(const LogSection *section, const Version *version) {
  bool any_pair = false;
  for (uint32_t i = 0; i < section->rows.count; i++) {
    const LogRow *row = &section->rows.items[i];
    if (!row->number_count)
      return false;
    any_pair |= row->number_count == 2 || row->has_position || row->has_no_line;
  }
  return any_pair || !version->dis_prints_labels;
}

uint32_t log_row_end(const Layout *layout, uint32_t index) {
  return layout->offsets[index] + 2 +
         2U * layout->version->encodings[layout->section->rows.items[index].op].caches;
}

uint32_t log_offset_of(const Layout *layout, LogPlace place) {
  if (!place.is_label)
    return place.number;
  return place.number < layout->section->rows.count + MAX_LABEL_GAP ? layout->labels[place.number]
                                                                    : NONE;
}

static int64_t target_by_argument(const Layout *layout, uint32_t index) {
  const LogRow *row = &layout->section->rows.items[index];
  Operand operand = op_info(layout->version, row->op)->operand;
  int64_t from = operand == OPERAND_ABSOLUTE ? 0 : log_row_end(layout, index);
  return from + (operand == OPERAND_BACKWARD ? -2 : 2) * (int64_t)row->argument;
}

static bool printed_target(const LogRow *row, LogPlace *place) {
  Reader meaning = log_meaning_of(row);
  return (scan_text(&meaning, "to") || scan_text(&meaning, "from")) &&
         log_scan_place(&meaning, place);
}

// `gap` is the size to give to the first gap whose size the text does not state.
static void place_rows(Layout *layout, uint32_t gap) {
  const LogSection *section = layout->section;
  for (uint32_t i = 0, end = 0; i < section->rows.count; end = log_row_end(layout, i++)) {
    const LogRow *row = &section->rows.items[i];
    uint32_t stated = layout->has_offsets ? row->numbers[row->number_count - 1] : 0;
    layout->offsets[i] = end;
    if (layout->has_offsets && (!i || row->follows_gap) && stated > end && stated < MAX_OFFSET &&
        stated % 2 == 0)
      layout->offsets[i] = stated;
    if (!layout->has_offsets && row->follows_gap) {
      layout->offsets[i] += gap;
      gap = 2;
    }
    if (row->label < section->rows.count + MAX_LABEL_GAP)
      layout->labels[row->label] = layout->offsets[i];
    layout->offsets[i + 1] = log_row_end(layout, i);
  }
}

// A jump across the gap, or back to before the first row, says how much longer it must be.
static int64_t shortfall_of_gap(const Layout *layout) {
  for (uint32_t i = 0; i < layout->section->rows.count; i++) {
    const LogRow *row = &layout->section->rows.items[i];
    LogPlace place;
    if (!op_has_target(op_info(layout->version, row->op)) || !printed_target(row, &place))
      continue;
    int64_t target = target_by_argument(layout, i);
    uint32_t printed = log_offset_of(layout, place);
    if (printed == NONE ? target < 0 : printed != target)
      return printed == NONE ? -target : llabs(target - printed);
  }
  return 0;
}

bool log_lay_out(Arena *arena, const LogSection *section, const Version *version, Layout *layout) {
  uint32_t count = section->rows.count;
  bool has_labels = false;
  for (uint32_t i = 0; i < count; i++)
    has_labels |= section->rows.items[i].label != NONE ||
                  op_has_target(op_info(version, section->rows.items[i].op));
  has_labels |= section->ranges.count > 0;
  *layout = (Layout){arena,
                     section,
                     version,
                     has_offsets(section, version),
                     NEW(arena, uint32_t, count + 1),
                     arena_nones(arena, has_labels ? count + MAX_LABEL_GAP : 0)};
  if (!arena_ok(arena))
    return false;
  place_rows(layout, 2);
  int64_t shortfall = layout->has_offsets ? 0 : shortfall_of_gap(layout);
  if (shortfall && shortfall < MAX_OFFSET)
    place_rows(layout, 2 + (uint32_t)shortfall);
  layout->size = layout->offsets[count];
  bool is_cut = section->ends_in_gap ||
                (count && op_falls_through(op_info(version, section->rows.items[count - 1].op)));
  for (uint32_t i = 0; i < count; i++) {
    const LogRow *row = &section->rows.items[i];
    LogPlace place;
    int64_t target = op_has_target(op_info(version, row->op)) ? target_by_argument(layout, i) : 0;
    bool is_printed =
        target && printed_target(row, &place) &&
        (place.is_label ? log_offset_of(layout, place) == NONE : place.number == target);
    if (is_printed && target >= layout->size && target < MAX_OFFSET)
      layout->size = (uint32_t)target + 2;
  }
  layout->size += is_cut && layout->size == layout->offsets[count] ? 2 : 0;
  return true;
}

bool log_has_gap(const Layout *layout) {
  uint32_t end = 0;
  for (uint32_t i = 0; i < layout->section->rows.count; end = log_row_end(layout, i++))
    if (layout->offsets[i] > end)
      return true;
  return layout->size > end;
}

// ---- Whether a version fits ----

bool log_is_old_jump(const LogRow *row) {
  const OpInfo *info = op_info(version_at(0), row->op);
  LogPlace place;
  if (!version_has(version_at(0), row->op) || !op_has_target(info) || !row->number_count)
    return false;
  return !printed_target(row, &place) ||
         place.number == row->numbers[row->number_count - 1] + 2 + row->argument;
}

static bool jump_fits(const Layout *layout, uint32_t index) {
  LogPlace place;
  if (!printed_target(&layout->section->rows.items[index], &place))
    return layout->version->has_exception_table; // 3.10 always prints it, and 3.9 does not
  uint32_t printed = log_offset_of(layout, place);
  return place.is_label == layout->version->dis_prints_labels &&
         (printed == NONE || printed == target_by_argument(layout, index));
}

bool log_find_name(const Layout *layout, const LogRow *row, Reader *name) {
  unsigned bits = op_info(layout->version, row->op)->flag_bits;
  unsigned flags = row->argument & ((1U << bits) - 1);
  const char *form =
      flags ? name_with_flags(layout->arena, layout->version, row->op, "*", flags) : "*";
  *name = log_meaning_of(row);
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

// An operator's number means something else in another version.
static bool operator_fits(const Layout *layout, const LogRow *row) {
  if (!row->meaning ||
      (row->op != OP_COMPARE_OP && row->op != OP_BINARY_OP && row->op != OP_LOAD_COMMON_CONSTANT))
    return true;
  const OpInfo *info = op_info(layout->version, row->op);
  const char *meaning = number_meaning(layout->arena, layout->version, row->op, row->argument);
  bool is_same = !meaning || (strlen(meaning) == row->meaning_size &&
                              memcmp(meaning, row->meaning, row->meaning_size) == 0);
  return row->argument <= info->most && (is_same || row->op == OP_LOAD_COMMON_CONSTANT);
}

static bool row_fits(const Layout *layout, uint32_t index) {
  const LogRow *row = &layout->section->rows.items[index];
  const Version *version = layout->version;
  const OpInfo *info = op_info(version, row->op);
  bool needs_argument = info->operand != OPERAND_NONE;
  bool is_in_place = layout->has_offsets
                         ? row->numbers[row->number_count - 1] == layout->offsets[index]
                         : version->dis_prints_labels;
  if (!version_has(version, row->op) || needs_argument != row->has_argument || !is_in_place ||
      (row->label != NONE && !version->dis_prints_labels))
    return false;
  if (row->specialised && !specialised_named(version, row->specialised, strlen(row->specialised)))
    return false;
  if (op_has_target(info))
    return jump_fits(layout, index);
  return info->operand == OPERAND_NAME ? log_find_name(layout, row, &(Reader){0})
                                       : operator_fits(layout, row);
}

const LogRow *log_misfit(Arena *arena, const LogSection *section, const Version *version) {
  Layout layout;
  for (uint32_t i = 0; i < section->rows.count; i++) // the quick test first
    if (!version_has(version, section->rows.items[i].op))
      return &section->rows.items[i];
  if (!log_lay_out(arena, section, version, &layout))
    return NULL;
  for (uint32_t i = 0; i < section->rows.count; i++)
    if (!row_fits(&layout, i))
      return &section->rows.items[i];
  bool tables_fit = !section->ranges.count ||
                    (version->has_exception_table &&
                     section->ranges.items[0].start.is_label == version->dis_prints_labels);
  return tables_fit ? NULL : &section->rows.items[section->rows.count - 1];
}

const char *log_misfit_words(Arena *arena, const LogRow *row, const Version *wanted) {
  return arena_printf(arena,
                      "%s, as printed here, does not fit %s%s: its name, offset or argument "
                      "differs, or lines before it are missing",
                      op_name(row->op), wanted ? "Python " : "any supported Python",
                      wanted ? wanted->name : "");
}
