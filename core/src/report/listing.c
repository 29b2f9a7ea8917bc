#include "report/listing.h"

#include "analysis/verify.h"
#include "base/utf8.h"
#include "code/decode.h"
#include "format/literal.h"
#include "opcodes/operands.h"

enum { LONGEST_CONSTANT = 200 };

static void find_block_ranges(Listing *listing) {
  const Code *code = listing->code;
  for (uint32_t i = 0, end = 0; i < code->instrs.count; i = end) {
    const Block *block = stacks_protecting_block(listing->stacks, i);
    uint32_t target = stacks_handler_target(listing->stacks, i);
    for (end = i + 1;
         end < code->instrs.count && stacks_handler_target(listing->stacks, end) == target;)
      end++;
    if (block)
      (void)APPEND(listing->arena, listing->ranges,
                   (ExceptionEntry){decoded_start(code, i), decoded_start(code, end),
                                    decoded_start(code, target), block->level, false});
  }
}

bool listing_make(Arena *arena, const Version *version, const CodeObject *object,
                  Listing *listing) {
  bool whole = false;
  *listing = (Listing){.arena = arena, .object = object};
  listing->code = decode_partly(arena, version, object, &(Faults){0}, &whole);
  if (!listing->code || !verify_object(arena, version, object, &listing->faults))
    return false;
  listing->stacks = whole ? stacks_analyse(arena, listing->code, &(Faults){0}) : NULL;
  if (version->has_exception_table &&
      !exception_table_read(arena, object->exception_table, &listing->ranges))
    error_catch(arena->error, ERROR_BYTECODE, &(Error){0}); // it is among the faults
  if (!version->has_exception_table && listing->stacks)
    find_block_ranges(listing);
  return arena_ok(arena);
}

int64_t listing_argument(const Listing *listing, uint32_t index) {
  uint32_t argument = 0;
  for (uint32_t at = decoded_start(listing->code, index);
       at <= code_at(listing->code, index)->origin; at += 2)
    argument = argument << 8 | listing->object->bytecode->bytes[at + 1];
  return code_info(listing->code, index)->operand == OPERAND_NONE ? -1 : (int64_t)argument;
}

static const char *variable_name(const Code *code, uint32_t slot) {
  return slot < code->variables.count ? code_variable_name(code, slot) : "";
}

const char *listing_meaning(const Listing *listing, uint32_t index) {
  Arena *arena = listing->arena;
  const Code *code = listing->code;
  const Instr *instr = code_at(code, index);
  const OpInfo *info = code_info(code, index);
  switch ((Operand)info->operand) {
  case OPERAND_NONE:
    return "";
  case OPERAND_NUMBER:
    return number_meaning(arena, code->version, instr->op, instr->arg);
  case OPERAND_CONSTANT:
    return instr->value ? literal_brief(arena, instr->value, LONGEST_CONSTANT) : "";
  case OPERAND_NAME:
    return instr->value ? name_with_flags(arena, code->version, instr->op,
                                          object_text(instr->value), instr->flags)
                        : "";
  case OPERAND_LOCAL_PAIR:
    return arena_printf(arena, "%s, %s", variable_name(code, instr->arg),
                        variable_name(code, instr->second_slot));
  case OPERAND_LOCAL:
  case OPERAND_CELL:
    return variable_name(code, instr->arg);
  default:
    return instr->target == NONE ? ""
                                 : arena_printf(arena, "%s %u", op_jumps(info) ? "to" : "from",
                                                decoded_start(code, instr->target));
  }
}

// ---- As text ----

static void print_instructions(const Listing *listing, Buffer *buffer) {
  int32_t line = -2;
  for (uint32_t i = 0; i < listing->code->instrs.count && arena_ok(listing->arena); i++) {
    const Instr *instr = code_at(listing->code, i);
    const char *specialised = listing_specialised(listing, i);
    if (printed_lacks(listing->printed, instr->origin)) {
      bool is_first = !i || !printed_lacks(listing->printed, instr[-1].origin);
      put_text(buffer,
               is_first ? "       (the listing is partial: instructions are missing here)\n" : "");
      continue;
    }
    const char *meaning = printable(listing->arena, listing_meaning(listing, i));
    int64_t argument = listing_argument(listing, i);
    if (instr->position.line == line || instr->position.line < 0)
      put_format(buffer, "%6s", instr->position.line == line ? "" : "--");
    else
      put_format(buffer, "%6d", instr->position.line);
    line = instr->position.line;
    put_format(buffer, " %6u  %-*s", instr->origin, argument < 0 ? 0 : 26,
               specialised ? specialised : op_name(instr->op));
    if (argument >= 0)
      put_format(buffer, " %4lld", (long long)argument);
    if (meaning && *meaning)
      put_format(buffer, " (%.300s)", meaning);
    put_byte(buffer, '\n');
  }
}

static void print_ranges(const Listing *listing, Buffer *buffer) {
  put_text(buffer,
           listing->code->version->has_exception_table
               ? "  Exception table (ends are exclusive):"
               : "  No exception table in this version; its blocks protect (ends are exclusive):");
  put_text(buffer, listing->ranges.count ? "\n" : " nothing\n");
  for (uint32_t i = 0; i < listing->ranges.count; i++) {
    const ExceptionEntry *range = &listing->ranges.items[i];
    put_format(buffer, "    %u to %u -> %u, depth %u%s\n", range->start, range->end, range->target,
               range->depth, range->lasti ? ", lasti" : "");
  }
}

static void print_lines(const Listing *listing, Buffer *buffer) {
  LineReader lines = line_reader(listing->code->version, listing->object->line_table,
                                 listing->object->header.first_line);
  put_text(buffer, "  Line table (ends are exclusive):\n");
  for (LineSpan span; line_entry_read(&lines, &span, NULL);) {
    Position at = span.position;
    put_format(buffer, "    %u to %u: ", span.start, span.end);
    if (at.line < 0)
      put_text(buffer, "no line\n");
    else if (at.column < 0)
      put_format(buffer, "line %d\n", at.line);
    else
      put_format(buffer, "%d:%d to %d:%d\n", at.line, at.column, at.end_line, at.end_column);
  }
}

void listing_print(const Listing *listing, const char *title, Buffer *buffer) {
  title = printable(listing->arena, title);
  put_format(buffer, "%s, line %d (Python %s)\n", title ? title : "",
             listing->object->header.first_line, listing->code->version->name);
  print_instructions(listing, buffer);
  print_ranges(listing, buffer);
  print_lines(listing, buffer);
}
