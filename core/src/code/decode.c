// Bytecode is a row of two-byte units. An instruction is
//
//   [EXTENDED_ARG high]...  [opcode low]  [cache]...
//
// and jumps count units from the end of its caches (on 3.10, some from the start of the code).
#include "code/decode.h"

#include "code/variable_fields.h"
#include "format/exception_table.h"

enum { MAX_PREFIXES = 3 };

typedef struct {
  Arena *arena;
  const CodeObject *object;
  Faults *faults;
  Code *code;
  uint32_t units;
  uint32_t *index_at; // by unit: the instruction that starts there, or NONE
  uint32_t first_cell;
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

static bool check_index(Decoder *decoder, const Instr *instr, uint32_t index, uint32_t count,
                        const char *what) {
  return index < count || REJECT(decoder, FAULT_OPERAND, instr->origin,
                                 "%s asks for %s %u, which is out of range: there are %u",
                                 op_name(instr->op), what, index, count);
}

static void decode_value(Decoder *decoder, Instr *instr, const Object *tuple, const char *what) {
  if (check_index(decoder, instr, instr->arg, tuple->size, what))
    instr->value = tuple->items[instr->arg];
}

static void decode_operand(Decoder *decoder, Instr *instr) {
  const OpInfo *info = op_info(decoder->code->version, instr->op);
  uint32_t slots = decoder->code->variables.count;
  switch ((Operand)info->operand) {
  case OPERAND_NONE:
  case OPERAND_NUMBER:
    break;
  case OPERAND_CONSTANT:
    decode_value(decoder, instr, decoder->object->constants, "constant");
    break;
  case OPERAND_NAME:
    instr->flags = (uint8_t)(instr->arg & ((1U << info->flag_bits) - 1));
    instr->arg >>= info->flag_bits;
    decode_value(decoder, instr, decoder->object->names, "name");
    break;
  case OPERAND_LOCAL_PAIR:
    instr->second_slot = instr->arg & 15;
    instr->arg >>= 4;
    check_index(decoder, instr, instr->second_slot, slots, "variable");
    check_index(decoder, instr, instr->arg, slots, "variable");
    break;
  case OPERAND_LOCAL:
    check_index(decoder, instr, instr->arg, slots, "variable");
    break;
  case OPERAND_CELL:
    check_index(decoder, instr, instr->arg, slots - decoder->first_cell, "variable");
    instr->arg += decoder->first_cell;
    break;
  default:
    decode_jump(decoder, instr, info->operand);
  }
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
  for (uint32_t offset = 0; offset < 2 * decoder->units;) {
    uint32_t arg = 0;
    uint8_t prefixes = 0;
    for (; version->op_of_opcode[bytes[offset]] == OP_EXTENDED_ARG; offset += 2, prefixes++)
      arg = (arg | bytes[offset + 1]) << 8;
    Instr *instr = &code->instrs.items[code->instrs.count++];
    *instr = (Instr){.op = version->op_of_opcode[bytes[offset]],
                     .arg = arg | bytes[offset + 1],
                     .handler = NONE,
                     .origin = offset,
                     .position = NO_POSITION};
    if (prefixes && prefixes_are_a_choice(op_info(version, instr->op), instr->arg, prefixes))
      instr->least_prefixes = prefixes;
    decode_operand(decoder, instr);
    offset = instr_end(version, instr);
  }
}

// The table's reader fails through the arena, but here a bad table is one fault among others.
static void table_error_to_fault(Decoder *decoder) {
  Error error;
  if (error_catch(decoder->arena->error, ERROR_BYTECODE, &error))
    REJECT(decoder, FAULT_TABLE, NONE, "%s", error.message);
}

// Gives how many bytes of code the table covers.
static uint32_t decode_positions(Decoder *decoder) {
  Code *code = decoder->code;
  LineReader lines =
      line_reader(code->version, decoder->object->line_table, code->header.first_line);
  uint32_t index = 0;
  for (LineSpan span; line_entry_read(&lines, &span, NULL);) {
    if (index > 0 && code->version->line_style != LINES_EACH_INSTRUCTION &&
        index_at_offset(decoder, span.start) == index)
      code->instrs.items[index].splits_lines =
          position_same(span.position, code_at(code, index - 1)->position);
    for (; index < code->instrs.count && code_at(code, index)->origin < span.end; index++)
      code->instrs.items[index].position = span.position;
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
  if (!exception_table_read(decoder->arena, decoder->object->exception_table, &entries)) {
    table_error_to_fault(decoder);
    return;
  }
  uint32_t previous_end = 0;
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
  decoder->index_at = arena_nones(decoder->arena, decoder->units + 1);
  if (!decoder->index_at ||
      !variables_decode(decoder->arena, decoder->object, decoder->code, decoder->faults) ||
      !find_instructions(decoder))
    return false;
  decoder->first_cell = variables_first_cell_operand(decoder->code);
  decode_instructions(decoder);
  decode_handlers(decoder);
  uint32_t covered = decode_positions(decoder);
  if (strict && covered != size && !decoder->broken)
    fault_add(decoder->arena, decoder->faults, FAULT_TABLE, NONE, covered < size ? covered : NONE,
              "the line table covers %u bytes, but the code has %u", covered, size);
  return !decoder->broken && arena_ok(decoder->arena);
}

static Code *decode_code(Arena *arena, const Version *version, const CodeObject *object, Faults *faults,
                         bool *whole, bool strict) {
  Code *code = NEW(arena, Code, 1);
  if (!code)
    return NULL;
  code->version = version;
  code->header = object->header;
  code->constants = object->constants;
  code->names = object->names;
  *whole = decode_all(&(Decoder){.arena = arena, .object = object, .faults = faults, .code = code}, strict);
  return arena_ok(arena) ? code : NULL;
}

Code *decode_partly(Arena *arena, const Version *version, const CodeObject *object, Faults *faults,
                    bool *whole) {
  return decode_code(arena, version, object, faults, whole, true);
}

Code *decode(Arena *arena, const Version *version, const CodeObject *object, Faults *faults) {
  Faults own = {0};
  bool whole = false;
  Code *code = decode_code(arena, version, object, faults ? faults : &own, &whole, faults != NULL);
  if (whole)
    return code;
  faults_none(arena, &own, &object->header);
  return NULL;
}
