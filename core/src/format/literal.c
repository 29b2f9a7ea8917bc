#include "format/literal.h"

#include "base/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  Buffer *buffer;
  const CodeSpelling *codes; // NULL for repr()'s forms, which may lose detail
  size_t limit;
} Printer;

static bool is_full(const Printer *printer) {
  return printer->buffer->size > printer->limit || failed(printer->buffer->error);
}

static uint32_t digit_at(const Object *number, size_t index) {
  return index < number->size
             ? number->bytes[2 * index] | (uint32_t)number->bytes[2 * index + 1] << 8
             : 0;
}

static void print_hexadecimal(const Printer *printer, const Object *number) {
  bool started = false;
  put_text(printer->buffer, "0x");
  for (size_t nibble = (15 * (size_t)number->size + 3) / 4; nibble-- > 0 && !is_full(printer);) {
    size_t digit = 4 * nibble / 15;
    uint32_t bits = digit_at(number, digit) | digit_at(number, digit + 1) << 15;
    uint32_t value = bits >> 4 * nibble % 15 & 15;
    if ((started |= value != 0))
      put_byte(printer->buffer, (uint8_t) "0123456789abcdef"[value]);
  }
}

// Decimal takes quadratic time, so the very long are in hexadecimal.
static void print_long(const Printer *printer, const Object *number) {
  enum { MAX_DECIMAL = 256, BASE = 1000000000 };
  put_text(printer->buffer, number->negative ? "-" : "");
  if (number->size > MAX_DECIMAL) {
    print_hexadecimal(printer, number);
    return;
  }
  uint32_t groups[MAX_DECIMAL] = {0};
  size_t count = 1;
  for (size_t digit = number->size; digit-- > 0;) {
    uint64_t carry = digit_at(number, digit);
    for (size_t i = 0; i < count || carry; i++, carry /= BASE) {
      carry += (uint64_t)groups[i] << 15;
      groups[i] = (uint32_t)(carry % BASE);
      count += i == count;
    }
  }
  for (size_t i = count; i-- > 0;)
    put_format(printer->buffer, i + 1 == count ? "%u" : "%09u", groups[i]);
}

static void print_finite(Buffer *buffer, double number, const char *if_whole) {
  char text[32];
  int precision = -1;
  do
    (void)snprintf(text, sizeof text, "%.*e", ++precision, number);
  while (precision < 16 && strtod(text, NULL) != number);
  long exponent = strtol(strchr(text, 'e') + 1, NULL, 10);
  if (exponent < -4 || exponent >= 16)
    put_text(buffer, text);
  else if (exponent >= precision)
    put_format(buffer, "%.0f%s", number, if_whole);
  else
    put_format(buffer, "%.*f", precision - (int)exponent, number);
}

static void print_float(const Printer *printer, double number, const char *if_whole) {
  if (isnan(number))
    put_text(printer->buffer, printer->codes && signbit(number) ? "-nan" : "nan");
  else if (isinf(number))
    put_text(printer->buffer, number < 0 ? "-inf" : "inf");
  else
    print_finite(printer->buffer, number, if_whole);
}

static void print_complex(const Printer *printer, double real, double imaginary) {
  bool bare = real == 0 && !signbit(real) && !printer->codes;
  if (!bare) {
    put_text(printer->buffer, printer->codes ? "complex(" : "(");
    print_float(printer, real, printer->codes ? ".0" : "");
    put_text(printer->buffer, printer->codes                            ? ", "
                              : signbit(imaginary) && !isnan(imaginary) ? ""
                                                                        : "+");
  }
  print_float(printer, imaginary, printer->codes ? ".0" : "");
  put_text(printer->buffer, printer->codes ? ")" : bare ? "j" : "j)");
}

// Controls, separators, invisible marks, surrogates and private use. repr() also escapes what its
// own Unicode version has not assigned; either spelling is the same string.
static bool is_unprintable(uint32_t character) {
  static const uint32_t RANGES[][2] = {
      {0, 0x1f},        {0x7f, 0xa0},       {0xad, 0xad},     {0x600, 0x605},   {0x61c, 0x61c},
      {0x1680, 0x1680}, {0x180e, 0x180e},   {0x2000, 0x200f}, {0x2028, 0x202f}, {0x205f, 0x206f},
      {0x3000, 0x3000}, {0xd800, 0xf8ff},   {0xfdd0, 0xfdef}, {0xfeff, 0xfeff}, {0xfff0, 0xfffb},
      {0xfffe, 0xffff}, {0x33480, 0xe00ff}, {0xe01f0, NONE}};
  for (size_t i = 0; i < LENGTH(RANGES) && character >= RANGES[i][0]; i++)
    if (character <= RANGES[i][1])
      return true;
  return false;
}

static void print_escape(Buffer *buffer, uint32_t character) {
  if (character == '\n' || character == '\r' || character == '\t')
    put_text(buffer, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
  else
    put_format(buffer,
               character < 0x100     ? "\\x%02x"
               : character < 0x10000 ? "\\u%04x"
                                     : "\\U%08x",
               character);
}

static void print_string(const Printer *printer, const Object *string) {
  bool is_bytes = string->kind == OBJECT_BYTES;
  size_t shown = string->size < 2 * printer->limit ? string->size : 2 * printer->limit;
  uint32_t quote =
      memchr(string->bytes, '\'', shown) && !memchr(string->bytes, '"', shown) ? '"' : '\'';
  put_format(printer->buffer, "%s%c", is_bytes ? "b" : "", (char)quote);
  Reader reader = {.bytes = string->bytes, .size = string->size};
  while (reader_left(&reader) && !is_full(printer)) {
    uint32_t character = is_bytes ? read_byte(&reader) : read_character(&reader);
    if (character == quote || character == '\\')
      put_byte(printer->buffer, '\\');
    if (is_unprintable(character) || (is_bytes && character >= 0x80))
      print_escape(printer->buffer, character);
    else
      put_character(printer->buffer, character);
  }
  if (!reader_left(&reader))
    put_byte(printer->buffer, quote);
}

static void print_object(const Printer *printer, const Object *object);

static void print_items(const Printer *printer, const Object *object) {
  static const char *const FORMS[][3] = {
      {"(", ")", "()"},    {"[", "]", "[]"},
      {"{", "}", "set()"}, {"frozenset({", "})", "frozenset()"},
      {"{", "}", "{}"},    {"frozendict({", "})", "frozendict({})"},
      {"slice(", ")", ""}};
  const char *const *form = FORMS[object->kind - OBJECT_TUPLE];
  bool pairs = object->kind == OBJECT_DICT || object->kind == OBJECT_FROZENDICT;
  put_text(printer->buffer, form[object->size ? 0 : 2]);
  for (uint32_t i = 0; i < object->size && !is_full(printer); i++) {
    put_text(printer->buffer, !i ? "" : pairs && i % 2 ? ": " : ", ");
    print_object(printer, object->items[i]);
  }
  if (object->size && !is_full(printer))
    put_text(printer->buffer, object->kind == OBJECT_TUPLE && object->size == 1 ? ",)" : form[1]);
}

static void print_object(const Printer *printer, const Object *object) {
  static const char *const SINGLETONS[] = {"None", "False", "True", "Ellipsis", "StopIteration"};
  Buffer *buffer = printer->buffer;
  if (object->kind <= OBJECT_STOP_ITERATION)
    put_text(buffer, SINGLETONS[object->kind]);
  else if (object->kind == OBJECT_INT)
    put_format(buffer, "%d", object->integer);
  else if (object->kind == OBJECT_LONG)
    print_long(printer, object);
  else if (object->kind == OBJECT_FLOAT)
    print_float(printer, object->numbers[0], ".0");
  else if (object->kind == OBJECT_COMPLEX)
    print_complex(printer, object->numbers[0], object->numbers[1]);
  else if (object->kind <= OBJECT_STRING)
    print_string(printer, object);
  else if (object->kind == OBJECT_PRINTED || (object_opaque_text(object) && !printer->codes))
    put_text(buffer, object_opaque_text(object));
  else if (object_has_items(object))
    print_items(printer, object);
  else if (printer->codes)
    printer->codes->write(printer->codes->context, buffer, object);
  else
    put_format(buffer, "<code object %.200s, line %d>", object_text(object->code->header.name),
               object->code->header.first_line);
}

const char *literal_brief(Arena *arena, const Object *object, size_t limit) {
  Buffer buffer = {.error = arena->error};
  print_object(&(Printer){&buffer, NULL, limit}, object);
  if (buffer.size > limit && object->kind != OBJECT_CODE && object->kind != OBJECT_PRINTED) {
    for (buffer.size = limit; buffer.size && (buffer.bytes[buffer.size] & 0xc0) == 0x80;)
      buffer.size--;
    put_text(&buffer, "...");
  }
  return buffer_finish(&buffer, arena);
}

void literal_write(Buffer *buffer, const Object *object, const CodeSpelling *codes, size_t limit) {
  print_object(&(Printer){buffer, codes, limit}, object);
}
