#include "report/listing.h"

#include "analysis/graph.h"
#include "code/decode.h"
#include "format/literal.h"
#include "text/spelling.h"

static void report_position(Json parent, Position at) {
  Json position = json_array(parent, "position");
  const int32_t parts[] = {at.line, at.end_line, at.column, at.end_column};
  for (size_t i = 0; i < LENGTH(parts); i++)
    json_index(position, NULL, (uint32_t)parts[i]);
}

static void report_source(const Listing *listing, const Instr *source, Json row) {
  if (source->origin != NONE)
    json_number(row, "origin", source->origin);
  if (source->purpose) {
    json_string(row, "role", role_key(source->purpose->role));
    json_string(row, "purpose", purpose_words(listing->arena, source->purpose));
  }
}

static void report_instruction(const Listing *listing, uint32_t index, Json row) {
  const Code *code = listing->code;
  const Instr *instr = code_at(code, index);
  uint32_t start = decoded_start(code, index);
  int64_t argument = listing_argument(listing, index);
  json_number(row, "offset", instr->origin);
  json_number(row, "start", start);
  json_string(row, "op", op_name(instr->op));
  if (listing_specialised(listing, index))
    json_string(row, "specialised", listing_specialised(listing, index));
  if (argument >= 0) {
    json_number(row, "arg", argument);
    json_string(row, "meaning", listing_meaning(listing, index));
  }
  json_hex(row, "bytes", listing->object->bytecode->bytes + start,
           decoded_start(code, index + 1) - start);
  report_position(row, instr->position);
  if (op_has_target(code_info(code, index)) && instr->target != NONE)
    json_number(row, "target", decoded_start(code, instr->target));
  if (listing->stacks)
    json_index(row, "depth",
               listing->stacks->before[index] ? listing->stacks->before[index]->depth : NONE);
  if (listing->written)
    report_source(listing, code_at(listing->written, index), row);
}

static void report_bytes(Json parent, const Object *table, const EntryBytes *entry) {
  Json encoding = json_object(parent, "encoding");
  json_string(encoding, "form", entry->form);
  json_hex(encoding, "bytes", table->bytes + entry->at, entry->size);
  Json fields = json_array(encoding, "fields");
  for (const TableField *field = entry->fields; field < entry->fields + entry->field_count;
       field++) {
    Json object = json_object(fields, NULL);
    json_string(object, "name", field->name);
    json_hex(object, "bytes", table->bytes + field->at, field->size);
    json_number(object, "stored", field->stored);
    json_number(object, "value", field->value);
  }
}

static void report_ranges(const Listing *listing, Json list) {
  const Object *table = listing->shows_bytes ? listing->object->exception_table : NULL;
  Reader reader = {.bytes = table ? table->bytes : NULL, .size = table ? table->size : 0};
  for (uint32_t i = 0; i < listing->ranges.count; i++) {
    ExceptionEntry range = listing->ranges.items[i];
    EntryBytes bytes;
    Json row = json_object(list, NULL);
    json_number(row, "start", range.start);
    json_number(row, "end", range.end);
    json_number(row, "target", range.target);
    json_number(row, "depth", range.depth);
    json_bool(row, "lasti", range.lasti);
    if (table && exception_entry_read(&reader, &range, &bytes))
      report_bytes(row, table, &bytes);
  }
}

static void report_line(const LineSpan *span, Json row) {
  json_number(row, "start", span->start);
  json_number(row, "end", span->end);
  report_position(row, span->position);
}

// A log shows lines, not entries, so runs that the table had to part are joined again.
static void report_lines(const Listing *listing, Json list) {
  const Object *table = listing->object->line_table;
  LineReader lines = line_reader(listing->code->version, table, listing->object->header.first_line);
  EntryBytes bytes;
  for (LineSpan span, next; line_entry_read(&lines, &span, &bytes);) {
    for (LineReader ahead = lines; listing->printed && line_entry_read(&ahead, &next, NULL) &&
                                   position_same(next.position, span.position);
         lines = ahead)
      span.end = next.end;
    if (printed_lacks(listing->printed, span.start) &&
        printed_lacks(listing->printed, span.end - 1))
      continue;
    Json row = json_object(list, NULL);
    report_line(&span, row);
    if (listing->shows_bytes)
      report_bytes(row, table, &bytes);
  }
}

static void report_blocks(const Listing *listing, Json list) {
  const Graph *graph = graph_build(listing->arena, listing->stacks, NULL);
  for (uint32_t i = 0; graph && i < graph->blocks.count; i++) {
    const BasicBlock *block = &graph->blocks.items[i];
    Json row = json_object(list, NULL);
    json_number(row, "first", block->first);
    json_number(row, "end", block->end);
    json_index(row, "next", block->next);
    json_index(row, "jump", block->jump);
    json_index(row, "handler", block->handler);
  }
}

static void report_fields(const Listing *listing, Json fields) {
  enum { LONGEST_CONSTANT = 80 };
  const Code *code = listing->code;
  const CodeHeader *header = &code->header;
  json_string(fields, "filename", object_text(header->filename));
  json_number(fields, "flags", header->flags);
  json_number(fields, "argumentCount", header->argument_count);
  json_number(fields, "positionalOnlyCount", header->positional_only_count);
  json_number(fields, "keywordOnlyCount", header->keyword_only_count);
  json_number(fields, "stackSize", header->stack_size);
  json_number(fields, "codeSize", listing->object->bytecode->size);
  Json variables = json_array(fields, "variables");
  for (uint32_t slot = 0; slot < code->variables.count; slot++) {
    Json variable = json_object(variables, NULL);
    json_string(variable, "name", code_variable_name(code, slot));
    Json kinds = json_array(variable, "kinds");
    for (size_t i = 0; i < LENGTH(VARIABLE_KINDS); i++)
      if (code->variables.items[slot].kind & VARIABLE_KINDS[i].kind)
        json_string(kinds, NULL, VARIABLE_KINDS[i].word);
  }
  Json names = json_array(fields, "names");
  for (uint32_t i = 0; i < code->names->size; i++)
    json_string(names, NULL, object_text(code->names->items[i]));
  Json constants = json_array(fields, "constants");
  for (uint32_t i = 0; i < code->constants->size; i++)
    json_string(constants, NULL,
                literal_brief(listing->arena, code->constants->items[i], LONGEST_CONSTANT));
}

void fault_report(const Fault *fault, Json object) {
  json_index(object, "offset", fault->offset);
  json_string(object, "kind", fault_key(fault->kind));
  json_string(object, "cause", fault->message);
}

static void report_gaps(const Printed *printed, Json list) {
  for (uint32_t i = 0; i < printed->gaps.count; i++) {
    Json row = json_object(list, NULL);
    json_number(row, "start", printed->gaps.items[i].start);
    json_index(row, "end", printed->gaps.items[i].end);
  }
}

void listing_report(const Listing *listing, Json object) {
  json_string(object, "name", object_text(listing->object->header.name));
  json_number(object, "firstLine", listing->object->header.first_line);
  if (!listing->printed)
    report_fields(listing, json_object(object, "fields"));
  Json instructions = json_array(object, "instructions");
  for (uint32_t i = 0; i < listing->code->instrs.count; i++)
    if (!printed_lacks(listing->printed, code_at(listing->code, i)->origin))
      report_instruction(listing, i, json_object(instructions, NULL));
  if (printed_is_partial(listing->printed))
    report_gaps(listing->printed, json_array(object, "gaps"));
  report_ranges(listing, json_array(object, "exceptionTable"));
  report_lines(listing, json_array(object, "lineTable"));
  report_blocks(listing, json_array(object, "blocks"));
  Json faults = json_array(object, "faults");
  for (uint32_t i = 0; i < listing->faults.count; i++)
    fault_report(&listing->faults.items[i], json_object(faults, NULL));
}
