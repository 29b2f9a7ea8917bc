// Bytecode is a row of two-byte units. An instruction is
//
//   [EXTENDED_ARG high]...  [opcode low]  [cache]...
//
// and jumps count units from the end of its caches (on 3.10, some from the start of the code).
#include "code/decode.h"

#include "code/variable_fields.h"
#include "format/exception_table.h"

enum { MAX_PREFIXES = 3 };

// What an index can name. One row for each sort of operand spares a branch on the sort.
typedef struct {
  const char *what;
  uint64_t count;
  const Object *const *values; // read at `index & mask`
  uint32_t mask, first;
} Range;

typedef struct {
  Arena *arena;
  const CodeObject *object;
  Faults *faults;
  Code *code;
  Arena *working; // for what the decoded code does not keep
  uint32_t units;
  uint32_t *index_at; // by unit: the instruction that starts there, or NONE
  Range ranges[OPERAND_CELL + 1];
  uint32_t last_span_size; // bytes of code under the line-table entry before
  bool only_checks;        // the line table is checked, but no position is taken from it
  bool broken;
} Decoder;

#define REJECT(decoder, kind, offset, ...)                                                         \
  ((decoder)->broken = true,                                                                       \
   fault_add((decoder)->arena, (decoder)->faults, kind, NONE, offset, __VA_ARGS__))

static uint32_t instr_end(const Version *version, const Instr *instr) {
  return instr->origin + 2 + 2U * version->encodings[instr->op].caches;
}

uint32_t decoded_start(const Code *code, uint32_t index) {
  return index ? instr_end(code->version, code_at(code, index - 1)) : 0;
}

uint32_t code_index_of_origin(const Code *code, uint32_t offset) {
  uint32_t low = 0;
  for (uint32_t high = code->instrs.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (code_at(code, middle)->origin <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low - 1;
}

// Numbers the instructions, so that the second pass can resolve forward jumps at once.
static bool find_instructions(Decoder *decoder) {
  const Version *version = decoder->code->version;
  const uint8_t *bytes = decoder->object->bytecode->bytes;
  uint32_t count = 0;
  for (uint32_t unit = 0; unit < decoder->units; count++) {
    uint32_t start = unit;
    decoder->index_at[start] = count;
    Op op = version->op_of_opcode[bytes[2 * (size_t)unit]];
    while (op == OP_EXTENDED_ARG && ++unit < decoder->units)
      op = version->op_of_opcode[bytes[2 * (size_t)unit]];
    if (op == OP_INVALID)
      return REJECT(decoder, FAULT_OPCODE, 2 * unit, "%u is not an opcode of Python %s",
                    bytes[2 * (size_t)unit], version->name);
    if (unit - start > MAX_PREFIXES)
      return REJECT(decoder, FAULT_OPERAND, 2 * start, "more than three EXTENDED_ARG in a row");
    unit += 1U + version->encodings[op].caches;
    if (unit > decoder->units)
      return REJECT(decoder, FAULT_FALLS_OFF, 2 * start, "the code ends inside %s", op_name(op));
  }
  decoder->index_at[decoder->units] = count;
  return RESERVE(decoder->arena, decoder->code->instrs, count);
}

static uint32_t index_at_offset(const Decoder *decoder, int64_t offset) {
  return offset >= 0 && offset < 2 * (int64_t)decoder->units ? decoder->index_at[offset / 2] : NONE;
}

static void decode_jump(Decoder *decoder, Instr *instr, Operand operand) {
  int64_t from = operand == OPERAND_ABSOLUTE ? 0 : instr_end(decoder->code->version, instr);
  int64_t offset = from + (operand == OPERAND_BACKWARD ? -2 : 2) * (int64_t)instr->arg;
  instr->arg = 0;
  instr->target = index_at_offset(decoder, offset);
  if (instr->target == NONE)
    REJECT(decoder, FAULT_BOUNDARY, instr->origin,
           "%s jumps to offset %lld, which is not the start of an instruction", op_name(instr->op),
           (long long)offset);
}

static void find_ranges(Decoder *decoder) {
  static const Object *const NO_VALUE = NULL;
  const Object *constants = decoder->object->constants;
  const Object *names = decoder->object->names;
  uint32_t slots = decoder->code->variables.count;
  uint32_t first_cell = variables_first_cell_operand(decoder->code);
  Range *ranges = decoder->ranges;
  ranges[OPERAND_NONE] = ranges[OPERAND_NUMBER] = (Range){NULL, UINT64_MAX, &NO_VALUE};
  ranges[OPERAND_CONSTANT] = (Range){"constant", constants->size, constants->items, UINT32_MAX};
  ranges[OPERAND_NAME] = (Range){"name", names->size, names->items, UINT32_MAX};
  ranges[OPERAND_LOCAL] = ranges[OPERAND_LOCAL_PAIR] = (Range){"variable", slots, &NO_VALUE};
  ranges[OPERAND_CELL] = (Range){"variable", slots - first_cell, &NO_VALUE, 0, first_cell};
}

static inline bool check_index(Decoder *decoder, const Instr *instr, uint32_t index,
                               const Range *range) {
  return index < range->count ||
         REJECT(decoder, FAULT_OPERAND, instr->origin,
                "%s asks for %s %u, which is out of range: there are %u", op_name(instr->op),
                range->what, index, (uint32_t)range->count);
}

static void decode_operand(Decoder *decoder, Instr *instr, const OpInfo *info) {
  if (op_has_target(info)) {
    decode_jump(decoder, instr, info->operand);
    return;
  }
  const Range *range = &decoder->ranges[info->operand];
  if (info->operand == OPERAND_LOCAL_PAIR) {
    instr->second_slot = instr->arg & 15;
    instr->arg >>= 4;
    check_index(decoder, instr, instr->second_slot, range);
    check_index(decoder, instr, instr->arg, range);
    return;
  }
  uint32_t index = instr->arg >> info->flag_bits;
  instr->flags = (uint8_t)(instr->arg & ((1U << info->flag_bits) - 1));
  instr->arg = range->first + index;
  if (check_index(decoder, instr, index, range))
    instr->value = range->values[index & range->mask];
}

// A jump that only just needs its last prefix may need it only because it, or a neighbour, has
// one. Both layouts are then right, and CPython can settle on either.
static bool prefixes_are_a_choice(const OpInfo *info, uint32_t arg, uint32_t prefixes) {
  return arg < (1U << 8 * prefixes) + (op_has_target(info) ? 4 : 0);
}

static void decode_instructions(Decoder *decoder) {
  Code *code = decoder->code;
  const Version *version = code->version;
  const uint8_t *bytes = decoder->object->bytecode->bytes;
  const uint8_t *op_of_opcode = version->op_of_opcode;
  const OpEncoding *encodings = version->encodings;
  const OpInfo *ops = version->ops;
  Instr *instr = code->instrs.items;
  for (uint32_t offset = 0, size = 2 * decoder->units; offset < size; instr++) {
    uint32_t arg = 0;
    uint8_t prefixes = 0;
    uint8_t op = op_of_opcode[bytes[offset]];
    for (; op == OP_EXTENDED_ARG; op = op_of_opcode[bytes[offset]], prefixes++) {
      arg = (arg | bytes[offset + 1]) << 8;
      offset += 2;
    }
    arg |= bytes[offset + 1];
    *instr =
        (Instr){.op = op, .arg = arg, .handler = NONE, .origin = offset, .position = NO_POSITION};
    if (prefixes && prefixes_are_a_choice(&ops[op], arg, prefixes))
      instr->least_prefixes = prefixes;
    offset += 2 + 2U * encodings[op].caches;
    decode_operand(decoder, instr, &ops[op]);
  }
  code->instrs.count = decoder->index_at[decoder->units];
}

// The table's reader fails through the arena, but here a bad table is one fault among others.
static void table_error_to_fault(Decoder *decoder) {
  Error error;
  if (error_catch(decoder->arena->error, ERROR_BYTECODE, &error))
    REJECT(decoder, FAULT_TABLE, NONE, "%s", error.message);
}

// Whether the table chose to start this entry at the instruction. After a full entry it had to.
static bool starts_by_choice(const Decoder *decoder, const LineSpan *span, uint32_t index) {
  return index_at_offset(decoder, span->start) == index &&
         decoder->last_span_size != line_entry_capacity(decoder->code->version);
}

// For an instruction with the position of the one before: notes where the table is not as the
// version's compiler would write it.
static void note_repeated_position(const Decoder *decoder, const LineSpan *span, uint32_t index) {
  Instr *instr = &decoder->code->instrs.items[index];
  if (decoder->code->version->line_style == LINES_EACH_INSTRUCTION)
    instr->joins_lines = !starts_by_choice(decoder, span, index);
  else
    instr->splits_lines = starts_by_choice(decoder, span, index);
}

// `index` is the first instruction with no position yet. Gives the one after this span.
static uint32_t take_span(Decoder *decoder, const LineSpan *span, uint32_t index) {
  Instr *instrs = decoder->code->instrs.items;
  uint32_t count = decoder->code->instrs.count;
  Position position = span->position;
  for (uint32_t end = span->end; index < count && instrs[index].origin < end; index++) {
    instrs[index].position = position;
    if (index > 0 && position_same(position, instrs[index - 1].position))
      note_repeated_position(decoder, span, index);
  }
  decoder->last_span_size = span->end - span->start;
  return index;
}

// Gives how many bytes of code the table covers.
static uint32_t decode_positions(Decoder *decoder) {
  Code *code = decoder->code;
  LineReader lines =
      line_reader(code->version, decoder->object->line_table, code->header.first_line);
  LineSpan spans[64];
  if (decoder->only_checks)
    line_entries_skip(&lines);
  for (uint32_t index = 0, count = 1; count;) {
    count = line_entries_read(&lines, spans, LENGTH(spans));
    for (uint32_t i = 0; i < count; i++)
      index = take_span(decoder, &spans[i], index);
  }
  if (lines.broken)
    REJECT(decoder, FAULT_TABLE, NONE, "the line table is %s near byte %zu",
           lines.reader.overrun ? "cut short" : "ill-formed", lines.reader.at);
  return lines.offset;
}

static void decode_handler(Decoder *decoder, const ExceptionEntry *entry, uint32_t previous_end) {
  Code *code = decoder->code;
  uint32_t first = index_at_offset(decoder, entry->start);
  uint32_t target = index_at_offset(decoder, entry->target);
  uint32_t end =
      entry->end == 2 * decoder->units ? code->instrs.count : index_at_offset(decoder, entry->end);
  if (entry->start < previous_end || entry->end < entry->start)
    REJECT(decoder, FAULT_TABLE, entry->start,
           "the exception table's entries overlap or are out of order");
  else if (first == NONE || end == NONE)
    REJECT(decoder, FAULT_BOUNDARY, entry->start,
           "the exception range %u to %u does not start and end on an instruction boundary",
           entry->start, entry->end);
  else if (target == NONE)
    REJECT(decoder, FAULT_BOUNDARY, entry->start,
           "the handler at offset %u is not the start of an instruction", entry->target);
  else if (APPEND(decoder->arena, code->handlers, (Handler){target, entry->depth, entry->lasti}))
    for (uint32_t i = first; i < end; i++)
      code->instrs.items[i].handler = code->handlers.count - 1;
}

static void decode_handlers(Decoder *decoder) {
  ExceptionEntries entries = {0};
  if (!decoder->code->version->has_exception_table)
    return;
  if (!exception_table_read(decoder->working, decoder->object->exception_table, &entries)) {
    table_error_to_fault(decoder);
    return;
  }
  uint32_t previous_end = 0;
  (void)RESERVE(decoder->arena, decoder->code->handlers, entries.count);
  for (uint32_t i = 0; i < entries.count; i++) {
    decode_handler(decoder, &entries.items[i], previous_end);
    if (entries.items[i].end > previous_end)
      previous_end = entries.items[i].end;
  }
}

// CPython runs code whose line table is too short, so that is a fault only to who asks for all.
static bool decode_all(Decoder *decoder, bool strict) {
  uint32_t size = decoder->object->bytecode->size;
  if (size == 0)
    return REJECT(decoder, FAULT_FALLS_OFF, 0, "there are no instructions");
  if (size % 2)
    return REJECT(decoder, FAULT_FIELDS, NONE, "the bytecode has an odd number of bytes");
  decoder->units = size / 2;
  decoder->index_at = arena_nones(decoder->working, decoder->units + 1);
  if (!decoder->index_at ||
      !variables_decode(decoder->arena, decoder->object, decoder->code, decoder->faults) ||
      !find_instructions(decoder))
    return false;
  find_ranges(decoder);
  decode_instructions(decoder);
  decode_handlers(decoder);
  uint32_t covered = decode_positions(decoder);
  if (strict && covered != size && !decoder->broken)
    fault_add(decoder->arena, decoder->faults, FAULT_TABLE, NONE, covered < size ? covered : NONE,
              "the line table covers %u bytes, but the code has %u", covered, size);
  return !decoder->broken && arena_ok(decoder->arena);
}

// NULL only for an error of the arena.
static Code *decode_code(Decoder *decoder, const Version *version, bool strict) {
  const CodeObject *object = decoder->object;
  Code model = {version, object->header, .constants = object->constants, .names = object->names};
  decoder->code = arena_copy(decoder->arena, &model, 1, sizeof model);
  // Short code costs less in the caller's arena than in one more.
  enum { LONG_CODE = 64 * 1024 };
  Arena scratch = arena_scratch(decoder->arena);
  decoder->working = object->bytecode->size > LONG_CODE ? &scratch : decoder->arena;
  decoder->broken = !decoder->code || !decode_all(decoder, strict);
  decoder->working = NULL;
  arena_free(&scratch);
  return arena_ok(decoder->arena) ? decoder->code : NULL;
}

Code *decode_partly(Arena *arena, const Version *version, const CodeObject *object, Faults *faults,
                    bool *whole) {
  Decoder decoder = {arena, object, faults};
  Code *code = decode_code(&decoder, version, true);
  *whole = !decoder.broken;
  return code;
}

Code *decode_for_checks(Arena *arena, const Version *version, const CodeObject *object,
                        Faults *faults) {
  Decoder decoder = {arena, object, faults, .only_checks = true};
  Code *code = decode_code(&decoder, version, true);
  return decoder.broken ? NULL : code;
}

Code *decode(Arena *arena, const Version *version, const CodeObject *object, Faults *faults) {
  Faults own = {0};
  Decoder decoder = {arena, object, faults ? faults : &own};
  Code *code = decode_code(&decoder, version, faults != NULL);
  if (!decoder.broken)
    return code;
  faults_none(arena, &own, &object->header);
  return NULL;
}
