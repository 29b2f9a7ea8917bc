// Prints constants and f-strings.
#include "decompile/print/printer.h"

#include "base/utf8.h"
#include "format/literal.h"

#include <math.h>

static const char NO_LITERAL[] = "a constant that has no literal";

Level constant_level(const Object *value) {
  switch (value->kind) {
  case OBJECT_INT:
    return value->integer < 0 ? LEVEL_UNARY : LEVEL_ATOM;
  case OBJECT_LONG:
    return value->negative ? LEVEL_UNARY : LEVEL_ATOM;
  case OBJECT_FLOAT:
    return signbit(value->numbers[0]) ? LEVEL_UNARY : LEVEL_ATOM;
  case OBJECT_COMPLEX:
    return value->numbers[0] == 0 && !signbit(value->numbers[0]) && !signbit(value->numbers[1])
               ? LEVEL_ATOM
               : LEVEL_SUM;
  default:
    return LEVEL_ATOM;
  }
}

// A number too large for a float is the one way to write infinity.
static void print_float(Printer *printer, double number) {
  if (isnan(number))
    inexact(printer, NO_LITERAL);
  if (isinf(number))
    put(printer, number < 0 ? "-1e999" : "1e999");
  else
    literal_write(&printer->text, &(Object){OBJECT_FLOAT, .numbers = &number}, NULL, SIZE_MAX / 2);
}

// -1j has a real part of -0.0, and 0 - 1j one of 0.0. No sum has any other negative zero.
static void print_complex(Printer *printer, double real, double imaginary) {
  bool is_bare = real == 0 && !signbit(real) == !signbit(imaginary);
  if (!is_bare && ((real == 0 && signbit(real)) || (imaginary == 0 && signbit(imaginary))))
    inexact(printer, NO_LITERAL);
  if (!is_bare) {
    print_float(printer, real);
    put(printer, signbit(imaginary) ? " - " : " + ");
  }
  print_float(printer, is_bare ? imaginary : fabs(imaginary));
  put(printer, "j");
}

static void print_tuple(Printer *printer, const Object *tuple) {
  enum { MAX_NESTED = 150 };
  if (tuple->height > MAX_NESTED)
    inexact(printer, "an expression that is nested too deeply");
  put(printer, "(");
  for (uint32_t i = 0; i < tuple->size && printer_ok(printer); i++) {
    put(printer, i ? ", " : "");
    print_constant(printer, tuple->items[i]);
  }
  put(printer, tuple->size == 1 ? ",)" : ")");
}

void print_constant(Printer *printer, const Object *value) {
  enum { MAX_SHOWN = 400 };
  if (value->kind == OBJECT_ELLIPSIS) {
    put(printer, "...");
  } else if (value->kind == OBJECT_FLOAT) {
    print_float(printer, value->numbers[0]);
  } else if (value->kind == OBJECT_COMPLEX) {
    print_complex(printer, value->numbers[0], value->numbers[1]);
  } else if (value->kind == OBJECT_TUPLE) {
    print_tuple(printer, value);
  } else if (value->kind <= OBJECT_STRING && value->kind != OBJECT_STOP_ITERATION) {
    literal_write(&printer->text, value, NULL, SIZE_MAX / 2);
  } else {
    const char *text = literal_brief(printer->arena, value, MAX_SHOWN);
    text = text ? printable(printer->arena, text) : NULL;
    inexact(printer, NO_LITERAL);
    put(printer, text ? text : "");
  }
}

const Node *spread_constant(Printer *printer, const Node *node) {
  NodeKind kind = NODE_TUPLE;
  if (node_is_constant(node, OBJECT_FROZENSET) && node->object->size)
    kind = NODE_SET;
  else if (node_is_constant(node, OBJECT_SLICE))
    kind = NODE_SLICE;
  else if (!node_is_constant(node, OBJECT_TUPLE))
    return node;
  Node *spread = node_new(&printer->forest, kind);
  spread->instr = node->instr;
  for (uint32_t i = 0; i < node->object->size; i++)
    node_add(&printer->forest, spread, node_constant(&printer->forest, node->object->items[i]));
  return spread;
}

// ---- f-strings ----

static void print_text_part(Printer *printer, const Object *string, char quote) {
  Reader reader = {.bytes = string->bytes, .size = string->size};
  while (reader_left(&reader) && printer_ok(printer)) {
    size_t from = reader.at;
    uint32_t character = read_character(&reader);
    if (character == '{' || character == '}' || character == '\\' || character == (uint8_t)quote) {
      put_byte(&printer->text, character == '{' || character == '}' ? character : '\\');
      put_byte(&printer->text, character);
    } else if (character >= ' ' && character < 0x7f) {
      put_byte(&printer->text, character);
    } else { // as its own literal has it, without the quotes
      Object one = {OBJECT_STRING, .size = (uint32_t)(reader.at - from),
                    .bytes = string->bytes + from};
      const char *literal = literal_brief(printer->arena, &one, SIZE_MAX / 2);
      if (literal)
        put_bytes(&printer->text, literal + 1, strlen(literal) - 2);
    }
  }
}

static void print_part(Printer *printer, const Node *part, char quote, unsigned formats);

static bool text_since_has(const Printer *printer, size_t start, char character) {
  return printer->text.size > start &&
         memchr(printer->text.bytes + start, character, printer->text.size - start);
}

// Before 3.12 the expression cannot hold a backslash or the string's own quote.
static void print_field(Printer *printer, const Node *field, char quote, unsigned formats) {
  bool is_formatted = field->kind == NODE_FORMATTED;
  const Node *value = is_formatted || field->kind == NODE_CONVERTED ? kid(field, 0) : field;
  uint32_t conversion = value == field ? 0 : field->conversion;
  if (is_formatted && !conversion && node_is(value, NODE_CONVERTED)) {
    conversion = value->conversion;
    value = kid(value, 0);
  }
  size_t start = printer->text.size;
  put(printer, "{");
  const Node *leftmost = value;
  while (leftmost && leftmost->kids.count &&
         (leftmost->kind < NODE_TUPLE || leftmost->kind > NODE_COMPREHENSION))
    leftmost = kid(leftmost, leftmost->kind == NODE_CHOICE);
  put(printer, leftmost && leftmost->kind >= NODE_SET && leftmost->kind <= NODE_FUNCTION &&
                       leftmost->kind != NODE_JOINED
                   ? " "
                   : "");
  print_expression(printer, value, LEVEL_OR);
  if (!printer->options->version->nests_format_strings &&
      (text_since_has(printer, start, '\\') || text_since_has(printer, start, quote)))
    inexact(printer, "an f-string that this version's quotes cannot hold");
  if (conversion)
    put_format(&printer->text, "!%c", (char)conversion);
  if (is_formatted && field->kids.count > 1) {
    put(printer, ":");
    print_part(printer, kid(field, 1), quote, formats + 1);
  }
  put(printer, "}");
  mark(printer, field, start);
}

static bool has_brace(const Object *string) {
  return memchr(string->bytes, '{', string->size) || memchr(string->bytes, '}', string->size);
}

// `formats` counts the formats that it is inside. In one, a brace cannot be doubled.
static void print_part(Printer *printer, const Node *part, char quote, unsigned formats) {
  if (formats > 1 && !node_is(part, NODE_CONSTANT))
    inexact(printer, "an f-string that this version's quotes cannot hold");
  if (node_is_constant(part, OBJECT_STRING) && !(formats && has_brace(part->object)))
    print_text_part(printer, part->object, quote);
  else if (part && part->kind != NODE_JOINED)
    print_field(printer, part, quote, formats);
  for (uint32_t i = 0; part && part->kind == NODE_JOINED && i < part->kids.count; i++)
    print_part(printer, kid(part, i), quote, formats);
}

void print_format_string(Printer *printer, const Node *node) {
  const char *quote = printer->quotes++ % 2 ? "'" : "\"";
  put(printer, "f");
  put(printer, quote);
  print_part(printer, node, quote[0], 0);
  put(printer, quote);
  printer->quotes--;
}
