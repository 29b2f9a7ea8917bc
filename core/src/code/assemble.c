// Derives all that symbolic code leaves out: indices, offsets, prefixes, caches and tables.
#include "code/assemble.h"

#include "code/legalise.h"
#include "code/pool.h"
#include "code/stack_size.h"
#include "code/variable_fields.h"
#include "format/exception_table.h"

typedef struct {
  uint32_t start; // in units, at the first prefix
  uint32_t arg;
  uint8_t prefixes, caches;
} Placed;

typedef struct {
  Arena *arena;
  const Code *code;
  Pool constants, names;
  Placed *placed; // by instruction, and one more for the end
  Indices jumps;
  uint32_t first_cell;
} Assembler;

static uint8_t prefixes_for(uint32_t arg) {
  return arg <= 0xff ? 0 : (uint8_t)(1 + (arg > 0xffff) + (arg > 0xffffff));
}

static uint32_t encode_operand(Assembler *assembler, const Instr *instr, const OpInfo *info) {
  switch (info->operand) {
  case OPERAND_CONSTANT:
    return pool_index(&assembler->constants, instr->value, instr->arg);
  case OPERAND_NAME:
    return pool_index(&assembler->names, instr->value, instr->arg) << info->flag_bits |
           instr->flags;
  case OPERAND_LOCAL_PAIR:
    return instr->arg << 4 | instr->second_slot;
  case OPERAND_CELL:
    return instr->arg - assembler->first_cell;
  default:
    return op_has_target(info) ? 0 : instr->arg;
  }
}

static bool encode_operands(Assembler *assembler) {
  const Code *code = assembler->code;
  const OpInfo *ops = code->version->ops;
  const OpEncoding *encodings = code->version->encodings;
  const Instr *instr = code->instrs.items;
  Placed *placed = assembler->placed;
  for (uint32_t i = 0, count = code->instrs.count; i < count; i++, instr++) {
    const OpInfo *info = &ops[instr->op];
    uint32_t arg = encode_operand(assembler, instr, info);
    uint8_t prefixes = prefixes_for(arg);
    placed[i] =
        (Placed){.arg = arg,
                 .prefixes = prefixes > instr->least_prefixes ? prefixes : instr->least_prefixes,
                 .caches = encodings[instr->op].caches};
    if (op_has_target(info))
      (void)APPEND(assembler->arena, assembler->jumps, i);
  }
  return arena_ok(assembler->arena);
}

static void place_instructions(Assembler *assembler) {
  uint32_t count = assembler->code->instrs.count;
  uint32_t unit = 0;
  for (Placed *placed = assembler->placed; placed < assembler->placed + count; placed++) {
    placed->start = unit;
    unit += 1U + placed->prefixes + placed->caches;
  }
  assembler->placed[count].start = unit;
}

// True if one of them grew, which moves what follows.
static bool aim_jumps(Assembler *assembler) {
  bool grew = false;
  for (uint32_t i = 0; i < assembler->jumps.count; i++) {
    uint32_t index = assembler->jumps.items[i];
    Placed *jump = &assembler->placed[index];
    uint32_t to = assembler->placed[code_at(assembler->code, index)->target].start;
    uint32_t from = assembler->placed[index + 1].start;
    Operand operand = code_info(assembler->code, index)->operand;
    jump->arg = operand == OPERAND_ABSOLUTE  ? to
                : operand == OPERAND_FORWARD ? to - from
                                             : from - to;
    if (prefixes_for(jump->arg) > jump->prefixes) {
      jump->prefixes = prefixes_for(jump->arg);
      grew = true;
    }
  }
  return grew;
}

static uint32_t offset_of(const Assembler *assembler, uint32_t index) {
  return 2 * assembler->placed[index].start;
}

static const Object *write_bytecode(const Assembler *assembler) {
  const Code *code = assembler->code;
  const OpEncoding *encodings = code->version->encodings;
  uint32_t size = offset_of(assembler, code->instrs.count);
  uint8_t *bytes = NEW(arena_root(assembler->arena), uint8_t, (size_t)size + 1);
  const Placed *placed = assembler->placed;
  const Instr *instr = code->instrs.items;
  for (uint32_t left = code->instrs.count; bytes && left > 0; left--, instr++, placed++) {
    uint8_t *out = bytes + 2 * (size_t)placed->start;
    for (unsigned prefix = placed->prefixes; prefix > 0; prefix--) {
      *out++ = encodings[OP_EXTENDED_ARG].opcode;
      *out++ = (uint8_t)(placed->arg >> 8 * prefix);
    }
    out[0] = encodings[instr->op].opcode;
    out[1] = (uint8_t)placed->arg;
  }
  Object model = {.kind = OBJECT_BYTES, .size = size, .bytes = bytes};
  return bytes ? object_new(assembler->arena, &model) : NULL;
}

static bool continues_span(const Version *version, const Instr *instr, Position span) {
  if (version->line_style == LINES_EACH_INSTRUCTION ? !instr->joins_lines : instr->splits_lines)
    return false;
  return version->line_style == LINES_ONLY ? instr->position.line == span.line
                                           : position_same(instr->position, span);
}

static const Object *write_line_table(const Assembler *assembler) {
  const Code *code = assembler->code;
  LineWriter lines = line_writer(assembler->arena, code->version, code->header.first_line);
  for (uint32_t first = 0, end = 1; first < code->instrs.count; first = end++) {
    Position position = code_at(code, first)->position;
    while (end < code->instrs.count && continues_span(code->version, code_at(code, end), position))
      end++;
    line_span_write(&lines, position, offset_of(assembler, end) - offset_of(assembler, first));
  }
  return line_writer_finish(&lines);
}

static const Object *write_exception_table(const Assembler *assembler) {
  const Code *code = assembler->code;
  ExceptionEntries entries = {0};
  (void)RESERVE(assembler->arena, entries, code->handlers.count);
  for (uint32_t i = 0, end = 0; code->handlers.count && i < code->instrs.count; i = end) {
    uint32_t number = code_at(code, i)->handler;
    for (end = i + 1; end < code->instrs.count && code_at(code, end)->handler == number;)
      end++;
    if (number == NONE)
      continue;
    const Handler *handler = &code->handlers.items[number];
    (void)APPEND(assembler->arena, entries,
                 (ExceptionEntry){offset_of(assembler, i), offset_of(assembler, end),
                                  offset_of(assembler, handler->target), handler->depth,
                                  handler->lasti});
  }
  return exception_table_write(assembler->arena, entries.items, entries.count);
}

static const Object *write_object(const Assembler *assembler, uint32_t stack_size) {
  const Code *code = assembler->code;
  CodeObject object = {.header = code->header,
                       .bytecode = write_bytecode(assembler),
                       .constants = pool_tuple(&assembler->constants),
                       .names = pool_tuple(&assembler->names),
                       .line_table = write_line_table(assembler)};
  if (code->version->has_exception_table)
    object.exception_table = write_exception_table(assembler);
  if (stack_size > object.header.stack_size)
    object.header.stack_size = stack_size;
  if (!variables_encode(assembler->arena, code, &object))
    return NULL;
  return object_code(assembler->arena, &object);
}

static const Object *place_and_write(Arena *arena, const Code *code, uint32_t stack_size) {
  Assembler assembler = {.arena = arena,
                         .code = code,
                         .constants = {.arena = arena, .first = code->constants},
                         .names = {.arena = arena, .first = code->names},
                         .placed = TAKE(arena, Placed, code->instrs.count + 1),
                         .first_cell = variables_first_cell_operand(code)};
  if (!assembler.placed || !encode_operands(&assembler))
    return NULL;
  do
    place_instructions(&assembler);
  while (aim_jumps(&assembler));
  return write_object(&assembler, stack_size);
}

const Object *assemble_legal(Arena *arena, const Code *code, uint32_t stack_size) {
  Arena scratch = arena_borrow(arena);
  const Object *object = place_and_write(&scratch, code, stack_size);
  arena_free(&scratch);
  return object;
}

const Object *assemble(Arena *arena, Code *code) {
  if (!code || !arena_ok(arena) || !legalise(arena, code))
    return NULL;
  Arena scratch = arena_borrow(arena);
  uint32_t stack_size = code_stack_size(&scratch, code);
  arena_free(&scratch);
  const Object *object = assemble_legal(arena, code, stack_size);
  code->recent = NULL; // the code may outlive it
  return object;
}
