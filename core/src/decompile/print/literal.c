// Prints constants, f-strings and docstrings.
#include "decompile/print/printer.h"

#include "base/utf8.h"
#include "format/literal.h"

#include <math.h>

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
  if (isinf(number))
    put(printer, number < 0 ? "-1e999" : "1e999");
  else
    literal_write(&printer->text, &(Object){OBJECT_FLOAT, .numbers = &number}, NULL, SIZE_MAX / 2);
}

// -1j has a real part of -0.0, and 0 - 1j one of 0.0.
static void print_complex(Printer *printer, double real, double imaginary) {
  bool is_bare = real == 0 && !signbit(real) == !signbit(imaginary);
  if (!is_bare) {
    print_float(printer, real);
    put(printer, signbit(imaginary) ? " - " : " + ");
  }
  print_float(printer, is_bare ? imaginary : fabs(imaginary));
  put(printer, "j");
}

static void print_tuple(Printer *printer, const Object *tuple) {
  put(printer, "(");
  for (uint32_t i = 0; i < tuple->size && printer_ok(printer); i++) {
    put(printer, i ? ", " : "");
    print_constant(printer, tuple->items[i]);
  }
  put(printer, tuple->size == 1 ? ",)" : ")");
}

void print_constant(Printer *printer, const Object *value) {
  if (value->kind == OBJECT_ELLIPSIS)
    put(printer, "...");
  else if (value->kind == OBJECT_FLOAT)
    print_float(printer, value->numbers[0]);
  else if (value->kind == OBJECT_COMPLEX)
    print_complex(printer, value->numbers[0], value->numbers[1]);
  else if (value->kind == OBJECT_TUPLE)
    print_tuple(printer, value);
  else if (value->kind <= OBJECT_STRING)
    literal_write(&printer->text, value, NULL, SIZE_MAX / 2);
  else
    put(printer, "CONSTANT");
}

// ---- The characters of a string ----

static Object substring(const Object *string, size_t start, size_t end) {
  return (Object){OBJECT_STRING, .size = (uint32_t)(end - start), .bytes = string->bytes + start};
}

// Reads the next one, and prints it as its own literal has it.
static void print_character(Printer *printer, const Object *string, Reader *reader) {
  size_t start = reader->at;
  uint32_t character = read_character(reader);
  if (character >= ' ' && character <= '~' && character != '\\') {
    put_byte(&printer->text, character);
    return;
  }
  Object one = substring(string, start, reader->at);
  const char *literal = literal_brief(printer->arena, &one, SIZE_MAX / 2);
  if (literal)
    put_bytes(&printer->text, literal + 1, strlen(literal) - 2);
}

// ---- f-strings and t-strings ----

// Within triple quotes, a quote needs an escape only where it could help to end them.
static bool needs_escape(const Reader *reader, const char *quote) {
  if (reader->bytes[reader->at] != (uint8_t)quote[0])
    return false;
  return !quote[1] || reader_left(reader) == 1 ||
         (reader_left(reader) > 2 && memcmp(reader->bytes + reader->at, quote, 3) == 0);
}

static void print_text_part(Printer *printer, const Object *string, const char *quote) {
  Reader reader = {.bytes = string->bytes, .size = string->size};
  while (reader_left(&reader) && printer_ok(printer)) {
    uint8_t next = reader.bytes[reader.at];
    if (next == '{' || next == '}')
      put_byte(&printer->text, next);
    put(printer, needs_escape(&reader, quote) ? "\\" : "");
    print_character(printer, string, &reader);
  }
}

static bool starts_with_brace(const Node *node) {
  while (node_is(node, NODE_ATTRIBUTE) || node_is(node, NODE_SUBSCRIPT) ||
         node_is(node, NODE_CALL) || node_is(node, NODE_BINARY) || node_is(node, NODE_COMPARE) ||
         node_is(node, NODE_AND) || node_is(node, NODE_OR))
    node = kid(node, 0);
  if (node_is(node, NODE_COMPREHENSION))
    return node->makes == NODE_SET || node->makes == NODE_DICT;
  return node_is(node, NODE_SET) || node_is(node, NODE_DICT);
}

static void print_parts(Printer *printer, const Node *joined, const char *quote);

// A t-string's field has the text that its source had.
static void print_field(Printer *printer, const Node *field, const char *quote) {
  size_t start = printer->text.size;
  put(printer, "{");
  if (field->text) {
    put(printer, field->text);
  } else {
    put(printer, starts_with_brace(kid(field, 0)) ? " " : "");
    print_expression(printer, kid(field, 0), LEVEL_OR);
  }
  if (field->conversion)
    put_format(&printer->text, "!%c", (char)field->conversion);
  if (kid(field, 1)) {
    put(printer, ":");
    print_parts(printer, kid(field, 1), quote);
  }
  put(printer, "}");
  mark(printer, field, start);
}

static void print_parts(Printer *printer, const Node *joined, const char *quote) {
  for (uint32_t i = 0; i < joined->kids.count; i++) {
    const Node *part = kid(joined, i);
    if (part->kind == NODE_CONSTANT)
      print_text_part(printer, part->object, quote);
    else
      print_field(printer, part, quote);
  }
}

// Where any quotes will do, they alternate.
void print_format_string(Printer *printer, const Node *node) {
  const char *quote = printer->quotes++ % 2 ? "'" : "\"";
  if (node->text)
    quote = node->text;
  put(printer, node->kind == NODE_TEMPLATE ? "t" : "f");
  put(printer, quote);
  print_parts(printer, node, quote);
  put(printer, quote);
  printer->quotes--;
}

// ---- Docstrings ----

static void print_by_line(Printer *printer, const Object *text) {
  put(printer, "(");
  for (size_t start = 0, end; start < text->size && printer_ok(printer); start = end) {
    const uint8_t *newline = memchr(text->bytes + start, '\n', text->size - start);
    end = newline ? (size_t)(newline - text->bytes) + 1 : text->size;
    if (start) {
      continue_line(printer, printer->indent);
      put(printer, " ");
    }
    Object line = substring(text, start, end);
    print_constant(printer, &line);
  }
  put(printer, ")");
}

void print_docstring(Printer *printer, const Node *docstring) {
  static const char QUOTES[] = "\"\"\"";
  const Object *text = docstring->object;
  Reader reader = {.bytes = text->bytes, .size = text->size};
  if (docstring->layout == DOCSTRING_BY_LINE && memchr(text->bytes, '\n', text->size)) {
    print_by_line(printer, text);
    return;
  }
  put(printer, QUOTES);
  while (reader_left(&reader) && printer_ok(printer)) {
    if (reader.bytes[reader.at] == '\n') {
      bool is_empty = ++reader.at < reader.size && reader.bytes[reader.at] == '\n';
      continue_line(printer,
                    docstring->layout == DOCSTRING_INDENTED && !is_empty ? printer->indent : 0);
    } else {
      put(printer, needs_escape(&reader, QUOTES) ? "\\" : "");
      print_character(printer, text, &reader);
    }
  }
  put(printer, QUOTES);
}
