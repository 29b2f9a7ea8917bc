// The printer's bookkeeping: lines, marks, names, and whose tree it is in.
#include "decompile/print/printer.h"

#include "base/scan.h"
#include "base/utf8.h"

#include <stdlib.h>

// Python allows 100 levels of indentation.
enum { MAX_INDENT = 99, MAX_OWNERS = 30 };

bool printer_ok(Printer *printer) {
  if (printer->text.size > printer->options->limit)
    fail(printer->arena->error, ERROR_LIMIT, NONE,
         "the text is past the limit for an input of this size");
  return arena_ok(printer->arena);
}

void inexact(Printer *printer, const char *reason) {
  if (!printer->result->inexact)
    printer->result->inexact = reason;
}

void start_line(Printer *printer) {
  put(printer, printer->result->lines.count ? "\n" : "");
  TextLine line = {(uint32_t)printer->text.size,
                   printer->owner->outer ? printer->owner->object : NULL};
  (void)APPEND(printer->arena, printer->result->lines, line);
  for (uint32_t i = 0; i < printer->indent; i++)
    put(printer, "    ");
  if (printer->indent > MAX_INDENT)
    inexact(printer, "blocks that are nested too deeply");
}

void mark(Printer *printer, const Node *node, size_t start) {
  Decompiled *result = printer->result;
  if (!printer->owner->outer && node->instr != NONE &&
      result->lines.count) // `offset` is an index until the end
    (void)APPEND(printer->arena, result->marks,
                 (TextMark){node->instr, result->lines.count - 1, (uint32_t)start,
                            (uint32_t)printer->text.size});
}

// ---- Names ----

static int compare_words(const void *name, const void *word) {
  return strcmp(name, *(const char *const *)word);
}

bool is_identifier(const char *name) {
  static const char *const KEYWORDS[] = {
      "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
      "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
      "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
      "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
  size_t size = 0;
  while (is_word_byte((uint8_t)name[size]) || (uint8_t)name[size] >= 0x80)
    size++;
  return size && !name[size] && !is_digit((uint8_t)name[0]) &&
         is_utf8((const uint8_t *)name, size) &&
         !bsearch(name, (const void *)KEYWORDS, LENGTH(KEYWORDS), sizeof *KEYWORDS, compare_words);
}

void print_name(Printer *printer, const char *name) {
  if (!is_identifier(name))
    inexact(printer, "a name that is no identifier");
  name = is_ascii((const uint8_t *)name, strlen(name)) && is_identifier(name)
             ? name
             : printable(printer->arena, name);
  put(printer, name ? name : "");
}

// ---- Nested code ----

// Its free variables are found by name, so the closure must hold the cells of those names.
static bool closure_fits(const Body *outer, const Body *inner, const Node *function) {
  const Node *part = last_kid(function);
  const Node *cells = part && part->part == PART_CLOSURE ? kid(part, 0) : NULL;
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < inner->code->variables.count; slot++) {
    if (!(inner->code->variables.items[slot].kind & VARIABLE_FREE))
      continue;
    const Node *cell = kid(cells, count++);
    if (!node_is(cell, NODE_CELL) || strcmp(code_variable_name(outer->code, cell->slot),
                                            code_variable_name(inner->code, slot)) != 0)
      return false;
  }
  return !cells || (cells->kind == NODE_TUPLE && count == cells->kids.count);
}

bool owner_enter(Printer *printer, Owner *owner, const Node *function) {
  if (printer->owner->depth >= MAX_OWNERS) {
    inexact(printer, "functions that are nested too deeply");
    return false;
  }
  const Body *body =
      printer_ok(printer) ? body_make(printer->arena, function->object, printer->options) : NULL;
  if (!body) {
    if (error_catch(printer->arena->error, ERROR_BYTECODE, &(Error){0}))
      inexact(printer, "a nested function that does not verify");
    return false;
  }
  if (body->inexact)
    inexact(printer, body->inexact);
  if (!closure_fits(printer->owner->body, body, function))
    inexact(printer, "a closure of other cells than its names say");
  *owner = (Owner){body, function->object, printer->owner, .depth = printer->owner->depth + 1};
  printer->owner = owner;
  return true;
}

void owner_leave(Printer *printer) {
  printer->owner = printer->owner->outer;
}

// ---- Marks ----

static int compare_marks(const void *one, const void *other) {
  const TextMark *a = one, *b = other;
  if (a->line != b->line)
    return a->line < b->line ? -1 : 1;
  if (a->start != b->start)
    return a->start < b->start ? -1 : 1;
  if (a->end != b->end)
    return a->end > b->end ? -1 : 1;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

// An instruction that has no text of its own, such as a jump, goes with the one before it. The
// frame's prefix goes with the first line, and a NULL with the call that follows.
static void finish_marks(Arena *arena, const Body *body, Decompiled *result) {
  const Code *code = body->code;
  uint32_t *lines = arena_nones(arena, code->instrs.count + 1);
  uint32_t line = 0;
  for (uint32_t i = 0; lines && i < result->marks.count; i++)
    lines[result->marks.items[i].offset] = result->marks.items[i].line;
  for (uint32_t i = 0; lines && i < code->instrs.count; i++) {
    bool leads_in = code_op(code, i) == OP_PUSH_NULL && lines[i + 1] != NONE;
    if (lines[i] != NONE)
      line = lines[i];
    else if (body->reached[i])
      (void)APPEND(arena, result->marks, (TextMark){i, leads_in ? lines[i + 1] : line});
  }
  for (uint32_t i = 0; i < result->marks.count; i++)
    result->marks.items[i].offset = code_at(code, result->marks.items[i].offset)->origin;
  if (result->marks.count)
    qsort(result->marks.items, result->marks.count, sizeof(TextMark), compare_marks);
}

bool decompile(Arena *arena, const Object *object, const DecompileOptions *options,
               Decompiled *result) {
  enum { CO_FUTURE_ANNOTATIONS = 0x1000000 };
  const Body *body = body_make(arena, object, options);
  if (!body)
    return false;
  Owner owner = {body, object};
  Printer printer = {arena, {arena, NONE}, options, result, {.error = arena->error}, &owner};
  *result = (Decompiled){.inexact = body->inexact};
  printer.annotations_are_text =
      body->kind == BODY_MODULE && body->code->header.flags & CO_FUTURE_ANNOTATIONS;
  if (body->starts_early)
    inexact(&printer, "a generator expression that takes its iterator before it starts");
  print_root(&printer);
  printer_ok(&printer);
  result->size = printer.text.size;
  result->text = buffer_finish(&printer.text, arena);
  if (arena_ok(arena))
    finish_marks(arena, body, result);
  return arena_ok(arena);
}
