// f-strings. Each becomes a flat list of texts and fields, with quotes that can hold
// them. Before 3.12 a field can have neither a backslash nor a quote that would end its string.
#include "decompile/spelling/spelling.h"

#include "base/utf8.h"

static const char *const QUOTES[] = {"\"", "'", "\"\"\"", "'''"};
enum { QUOTE_COUNT = LENGTH(QUOTES) };
typedef unsigned QuoteSet; // by the index in QUOTES: those that are open

// ---- Parts ----

static bool has_brace(const Object *string) {
  return memchr(string->bytes, '{', string->size) || memchr(string->bytes, '}', string->size);
}

static void add_parts(Program *program, Node *joined, Node *part, bool is_format);

Node *spell_format(Program *program, Node *format) {
  program->forest.instr = format->kind == NODE_JOINED ? format->instr : NONE;
  Node *joined = node_new(&program->forest, NODE_JOINED);
  add_parts(program, joined, format, true);
  return joined;
}

// A conversion that has its own instruction joins the field that formats it.
static Node *field_of(Program *program, Node *part) {
  program->forest.instr = NONE;
  if (part->kind != NODE_FORMATTED && part->kind != NODE_CONVERTED)
    part = node_of(&program->forest, NODE_FORMATTED, part, NULL);
  const Node *converted = kid(part, 0);
  if (!part->conversion && node_is(converted, NODE_CONVERTED)) {
    part->conversion = converted->conversion;
    node_set(part, 0, kid(converted, 0));
  }
  part->kind = NODE_FORMATTED;
  node_set(part, 0, spell_expression(program, kid(part, 0)));
  if (kid(part, 1))
    node_set(part, 1, spell_format(program, kid(part, 1)));
  return part;
}

// In a format, a brace cannot be doubled.
static void add_parts(Program *program, Node *joined, Node *part, bool is_format) {
  if (!arena_ok(program->arena))
    return;
  if (part->kind == NODE_JOINED) {
    for (uint32_t i = 0; i < part->kids.count; i++)
      add_parts(program, joined, kid(part, i), is_format);
  } else if (node_is_constant(part, OBJECT_STRING) && !(is_format && has_brace(part->object))) {
    node_add(&program->forest, joined, part);
  } else {
    node_add(&program->forest, joined, field_of(program, part));
  }
}

// How many formats lie in one another with a field in the innermost.
static unsigned format_depth(const Node *joined) {
  unsigned deepest = 0;
  for (uint32_t i = 0; i < kid_count(joined); i++) {
    const Node *field = kid(joined, i);
    unsigned depth = field->kind == NODE_FORMATTED ? 1 + format_depth(kid(field, 1)) : 0;
    deepest = depth > deepest ? depth : deepest;
  }
  return deepest;
}

// ---- Quotes, before 3.12 ----

static bool ends_open_string(const char *text, QuoteSet open) {
  for (unsigned i = 0; i < QUOTE_COUNT; i++)
    if (open >> i & 1 && strstr(text, QUOTES[i]))
      return true;
  return false;
}

static bool fits_without_escapes(Arena *arena, const Object *string, QuoteSet open) {
  const char *text = (const char *)arena_printf(arena, "%.*s", (int)string->size, string->bytes);
  if (!text || strlen(text) != string->size || ends_open_string(text, open) || strchr(text, '\\'))
    return false;
  bool is_plain = string->kind == OBJECT_STRING || is_ascii(string->bytes, string->size);
  const char *shown = printable(arena, text);
  return is_plain && shown && strcmp(shown, text) == 0 && !strpbrk(text, "\t\n\r");
}

static bool can_open(unsigned quote, QuoteSet open) {
  return !ends_open_string(QUOTES[quote], open);
}

// A text that ends with the first character of its closing quotes would end early.
static bool can_hold(Arena *arena, const Object *string, unsigned quote, QuoteSet open) {
  bool ends_early = string->size && string->bytes[string->size - 1] == (uint8_t)QUOTES[quote][0];
  return !ends_early && fits_without_escapes(arena, string, open | 1U << quote);
}

static bool choose_quotes(Program *program, Node *node, QuoteSet open, bool keeps);

static bool choose_for_literal(Program *program, Node *node, QuoteSet open, bool keeps) {
  const Object *string = node->object;
  for (unsigned nth = 0; nth < QUOTE_COUNT; nth++) {
    unsigned quote = nth ^ 1; // single quotes first, as elsewhere
    if (!can_open(quote, open) || !can_hold(program->arena, string, quote, open))
      continue;
    const char *text =
        arena_printf(program->arena, "%s%s%.*s%s", string->kind == OBJECT_BYTES ? "b" : "",
                     QUOTES[quote], (int)string->size, string->bytes, QUOTES[quote]);
    if (keeps && text) {
      node->kind = NODE_WORD;
      node->text = text;
    }
    return true;
  }
  return false;
}

static bool choose_for_parts(Program *program, Node *joined, unsigned quote, QuoteSet open,
                             bool keeps) {
  for (uint32_t i = 0; i < kid_count(joined); i++) {
    Node *part = kid(joined, i);
    if (part->kind == NODE_CONSTANT) {
      if (open && !can_hold(program->arena, part->object, quote, open))
        return false;
    } else if (!choose_quotes(program, kid(part, 0), open | 1U << quote, keeps) ||
               !choose_for_parts(program, kid(part, 1), quote, open, keeps)) {
      return false;
    }
  }
  return true;
}

static bool choose_for_string(Program *program, Node *joined, QuoteSet open, bool keeps) {
  for (unsigned quote = 0; quote < QUOTE_COUNT; quote++) {
    if (!can_open(quote, open) || !choose_for_parts(program, joined, quote, open, false))
      continue;
    if (keeps)
      joined->text = QUOTES[quote];
    return !keeps || choose_for_parts(program, joined, quote, open, true);
  }
  return false;
}

// Whether the expression can stand inside those quotes. With `keeps`, it is made to.
static bool choose_quotes(Program *program, Node *node, QuoteSet open, bool keeps) {
  if (!node || !program_spend(program, 1))
    return false;
  if (node_is_constant(node, OBJECT_TUPLE))
    *node = *spread_constant(program, node, NODE_TUPLE);
  if (node_is_constant(node, OBJECT_STRING) || node_is_constant(node, OBJECT_BYTES))
    return choose_for_literal(program, node, open, keeps);
  if (node->kind == NODE_JOINED)
    return choose_for_string(program, node, open, keeps);
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (!choose_quotes(program, kid(node, i), open, keeps))
      return false;
  return true;
}

// ---- Where no quotes will do ----

static const char *converter(uint32_t conversion) {
  if (conversion == 's')
    return "str";
  return conversion == 'r' ? "repr" : "ascii";
}

// ''.join(['text', format(repr(x), 'format')])
static Node *joined_calls(Forest *forest, const Node *joined) {
  Node *parts = node_new(forest, NODE_LIST);
  for (uint32_t i = 0; i < joined->kids.count; i++) {
    Node *part = kid(joined, i), *value = kid(part, 0);
    if (part->kind == NODE_FORMATTED) {
      if (part->conversion)
        value = build_builtin_call(forest, converter(part->conversion), value, NULL);
      part = build_builtin_call(forest, "format", value,
                                kid(part, 1) ? joined_calls(forest, kid(part, 1)) : NULL);
    }
    node_add(forest, parts, part);
  }
  if (parts->kids.count == 1)
    return kid(parts, 0);
  return build_call(forest, build_attribute(forest, build_string(forest, ""), "join"), parts, NULL);
}

// From 3.11 the compiler turns '%s' % (x,) into an f-string itself. NULL if this is not of that
// form.
static Node *percent_format(Program *program, const Node *joined) {
  Forest *forest = &program->forest;
  Buffer text = {.error = program->arena->error};
  Node *values = node_new(forest, NODE_TUPLE);
  bool fits = program->options->version->compiles_percent;
  for (uint32_t i = 0; fits && i < joined->kids.count; i++) {
    const Node *part = kid(joined, i);
    for (uint32_t at = 0; part->kind == NODE_CONSTANT && at < part->object->size; at++) {
      put_byte(&text, part->object->bytes[at]);
      put_text(&text, part->object->bytes[at] == '%' ? "%" : "");
    }
    if (part->kind == NODE_CONSTANT)
      continue;
    fits = part->conversion && !kid(part, 1);
    put_format(&text, "%%%c", (char)part->conversion);
    node_add(forest, values, kid(part, 0));
  }
  const Object *format = object_string_sized(program->arena, (const char *)text.bytes, text.size);
  buffer_free(&text);
  if (!fits || !format)
    return NULL;
  return node_text(forest, NODE_BINARY, "%", node_constant(forest, format), values);
}

// Whether each of its fields is such as `%s` or `%-8r`, and it has that many.
static bool has_only_plain_fields(const Object *format, uint32_t count) {
  const char *end = (const char *)format->bytes + format->size;
  for (const char *at = (const char *)format->bytes; at < end; at++) {
    if (*at != '%')
      continue;
    do
      at++;
    while (at < end && *at && strchr("-+ #.0123456789", *at));
    if (at == end || !*at || !strchr("sra%", *at))
      return false;
    count -= *at != '%';
  }
  return count == 0;
}

// Where the compiler has left such a `%` alone, the source had no plain literal there.
void spell_percent(Program *program, Node *operation) {
  Node *format = kid(operation, 0), *values = kid(operation, 1);
  if (!program->options->version->compiles_percent || strcmp(operation->text, "%") != 0 ||
      !node_is_constant(format, OBJECT_STRING) || !node_is(values, NODE_TUPLE) ||
      !has_only_plain_fields(format->object, values->kids.count))
    return;
  for (uint32_t i = 0; i < values->kids.count; i++)
    if (node_is(kid(values, i), NODE_STAR))
      return;
  node_set(operation, 0, node_of(&program->forest, NODE_JOINED, format, NULL));
}

Node *spell_string(Program *program, Node *node) {
  enum { MAX_FORMAT_DEPTH = 2 };
  Forest *forest = &program->forest;
  bool nests = program->options->version->nests_format_strings;
  forest->instr = node->kind == NODE_JOINED ? node->instr : NONE;
  Node *joined = node_new(forest, NODE_JOINED);
  add_parts(program, joined, node, false);
  if (!arena_ok(program->arena) || (format_depth(joined) <= MAX_FORMAT_DEPTH + (unsigned)nests &&
                                    (nests || choose_for_string(program, joined, 0, true))))
    return joined;
  forest->instr = node->instr;
  Node *formatted = percent_format(program, joined);
  return formatted ? formatted : joined_calls(forest, joined);
}
