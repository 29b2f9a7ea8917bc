#include "format/literal.h"

#include "base/scan.h"
#include "base/utf8.h"
#include "format/marshal.h"

#include <stdlib.h>

typedef struct {
  Arena *arena;
  const Version *version;
  Reader *reader;
  const CodeSpelling *codes;
  unsigned depth;
} Parser;

static const Object *expected(const Parser *parser, const char *what) {
  fail(parser->arena->error, ERROR_INPUT, NONE, "expected %s", what);
  return NULL;
}

// ---- Numbers ----

enum { DIGIT_BITS = 15, DIGIT_MASK = (1 << DIGIT_BITS) - 1, MAX_DECIMAL_DIGITS = 4300 };

// These two give how many of marshal's digits they filled.
static size_t convert_decimal(Reader word, uint16_t *digits) {
  size_t count = 0;
  while (reader_left(&word)) {
    uint32_t carry = digit_value(read_byte(&word));
    for (size_t i = 0; i < count || carry; i++, carry >>= DIGIT_BITS) {
      carry += digits[i] * 10U;
      digits[i] = carry & DIGIT_MASK;
      count += i == count;
    }
  }
  return count;
}

static size_t convert_hexadecimal(Reader word, uint16_t *digits) {
  size_t count = 0;
  for (size_t bit = 0; bit < 4 * reader_left(&word); bit++)
    if (digit_value(word.bytes[word.size - 1 - bit / 4]) >> bit % 4 & 1) {
      count = bit / DIGIT_BITS + 1;
      digits[count - 1] |= (uint16_t)(1U << bit % DIGIT_BITS);
    }
  return count;
}

static bool has_only_digits(Reader word, unsigned base) {
  bool any = reader_left(&word);
  while (reader_left(&word))
    if (digit_value(read_byte(&word)) >= base)
      return false;
  return any;
}

static const Object *read_long(const Parser *parser, Reader word, bool negative) {
  if (!word.at && word.size > MAX_DECIMAL_DIGITS)
    return expected(parser, "at most 4,300 decimal digits; write a longer number in hexadecimal");
  uint16_t *digits = NEW(parser->arena, uint16_t, word.size / 3 + 1);
  size_t count = digits ? (word.at ? convert_hexadecimal : convert_decimal)(word, digits) : 0;
  uint8_t *bytes = TAKE(arena_root(parser->arena), uint8_t, 2 * count);
  if (!digits || !bytes)
    return NULL;
  for (size_t i = 0; i < 2 * count; i++)
    bytes[i] = (uint8_t)(digits[i / 2] >> 8 * (i % 2));
  return object_new(parser->arena, &(Object){.kind = OBJECT_LONG,
                                             .negative = negative && count,
                                             .size = (uint32_t)count,
                                             .bytes = bytes});
}

// `is_imaginary` is NULL where no `j` may follow.
static bool read_double(const Parser *parser, double *number, bool *is_imaginary) {
  char text[64] = {0};
  char *end = NULL;
  Reader word = scan_word(parser->reader, ".+-");
  if (word.size && word.size < sizeof text)
    *number = strtod(memcpy(text, word.bytes, word.size), &end);
  if (is_imaginary && end && end > text && (*is_imaginary = *end == 'j'))
    end++;
  return (end && !*end) || expected(parser, "a Python literal");
}

static const Object *read_float(const Parser *parser) {
  double parts[2] = {0};
  bool is_imaginary = false;
  if (!read_double(parser, &parts[1], &is_imaginary))
    return NULL;
  return object_numbers(parser->arena, parts + !is_imaginary, 1U + is_imaginary);
}

static const Object *read_number(const Parser *parser) {
  Reader ahead = *parser->reader;
  bool negative = scan_text(&ahead, "-");
  Reader word = scan_word(&ahead, ".");
  word.at = word.size > 2 && memcmp(word.bytes, "0x", 2) == 0 ? 2 : 0;
  int64_t small = 0;
  if (!has_only_digits(word, word.at ? 16 : 10))
    return read_float(parser);
  if (scan_integer(parser->reader, INT32_MIN, INT32_MAX, &small))
    return object_int(parser->arena, (int32_t)small);
  *parser->reader = ahead;
  return read_long(parser, word, negative);
}

static const Object *read_complex(const Parser *parser) {
  double parts[2] = {0};
  bool sound = read_double(parser, &parts[0], NULL) && scan_text(parser->reader, ",") &&
               read_double(parser, &parts[1], NULL) && scan_text(parser->reader, ")");
  return sound ? object_numbers(parser->arena, parts, 2)
               : expected(parser, "complex(real, imaginary)");
}

// ---- Strings ----

static uint32_t read_escape(Reader *reader) {
  uint32_t letter = read_byte(reader);
  unsigned digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (!digits)
    return letter == 'n'                                       ? '\n'
           : letter == 'r'                                     ? '\r'
           : letter == 't'                                     ? '\t'
           : letter == '\\' || letter == '\'' || letter == '"' ? letter
                                                               : NONE;
  uint32_t character = 0;
  for (; digits && digit_value(peek_byte(reader)) < 16; digits--)
    character = character << 4 | digit_value(read_byte(reader));
  return digits ? NONE : character;
}

static const Object *read_string(const Parser *parser, bool is_bytes) {
  Reader *reader = parser->reader;
  Buffer buffer = {.error = parser->arena->error};
  uint8_t quote = read_byte(reader);
  while (reader_left(reader) && peek_byte(reader) != quote && arena_ok(parser->arena)) {
    uint32_t character = read_character(reader);
    character = character == '\\' ? read_escape(reader) : character;
    if (character > (is_bytes ? 0xff : 0x10ffff))
      expected(parser, "UTF-8, or an escape such as \\n, \\x41 or \\u00e9");
    else
      (is_bytes ? put_byte : put_character)(&buffer, character);
  }
  const Object *object =
      read_byte(reader) != quote ? expected(parser, "a closing quote")
      : is_bytes                 ? object_bytes(parser->arena, buffer.bytes, buffer.size)
                 : object_string_sized(parser->arena, (const char *)buffer.bytes, buffer.size);
  buffer_free(&buffer);
  return arena_ok(parser->arena) ? object : NULL;
}

// ---- Containers ----

static const Object *read_object(Parser *parser);

static const Object *read_items(Parser *parser, ObjectKind kind, const char *closing) {
  LIST(const Object *) items = {0};
  bool separated = true;
  while (!scan_text(parser->reader, closing)) {
    const Object *item =
        separated ? read_object(parser) : expected(parser, "a comma or a closing bracket");
    if (!item || !APPEND(arena_root(parser->arena), items, item))
      return NULL;
    if (kind == OBJECT_SET && items.count == 1 && peek_byte(parser->reader) == ':')
      kind = OBJECT_DICT;
    bool pairs = kind == OBJECT_DICT || kind == OBJECT_FROZENDICT;
    separated = scan_text(parser->reader, pairs && items.count % 2 ? ":" : ",");
  }
  if (kind == OBJECT_TUPLE && items.count == 1 && !separated)
    return items.items[0];
  if (kind == OBJECT_SLICE ? items.count != 3 : kind >= OBJECT_DICT && items.count % 2)
    return expected(parser,
                    kind == OBJECT_SLICE ? "three parts in a slice" : "a value after each key");
  if (!marshal_has_kind(parser->version, kind))
    return expected(parser, "a constant that this version of Python can store");
  return object_container(
      parser->arena, kind,
      items.count ? items.items : TAKE(arena_root(parser->arena), const Object *, 0), items.count);
}

static const Object *read_unnested(Parser *parser) {
  static const char *const SINGLETONS[] = {"None", "False", "True", "Ellipsis", "StopIteration"};
  static const struct {
    const char *opening, *closing;
    ObjectKind kind;
  } CONTAINERS[] = {{"(", ")", OBJECT_TUPLE},
                    {"[", "]", OBJECT_LIST},
                    {"{", "}", OBJECT_SET},
                    {"set(", ")", OBJECT_SET},
                    {"frozenset({", "})", OBJECT_FROZENSET},
                    {"frozenset(", ")", OBJECT_FROZENSET},
                    {"frozendict({", "})", OBJECT_FROZENDICT},
                    {"slice(", ")", OBJECT_SLICE}};
  Reader *reader = parser->reader;
  int64_t number = 0;
  scan_blanks(reader);
  bool is_bytes = peek_byte(reader) == 'b';
  reader->at += is_bytes;
  if (peek_byte(reader) == '\'' || peek_byte(reader) == '"')
    return read_string(parser, is_bytes);
  reader->at -= is_bytes;
  for (size_t kind = 0; kind < LENGTH(SINGLETONS); kind++)
    if (scan_text(reader, SINGLETONS[kind]))
      return object_singleton((ObjectKind)kind);
  if (scan_text(reader, "..."))
    return object_singleton(OBJECT_ELLIPSIS);
  if (scan_text(reader, "{}"))
    return object_container(parser->arena, OBJECT_DICT,
                            TAKE(arena_root(parser->arena), const Object *, 0), 0);
  for (size_t i = 0; i < LENGTH(CONTAINERS); i++)
    if (scan_text(reader, CONTAINERS[i].opening))
      return read_items(parser, CONTAINERS[i].kind, CONTAINERS[i].closing);
  if (parser->codes && scan_text(reader, "@") && scan_integer(reader, 0, INT32_MAX, &number))
    return parser->codes->read(parser->codes->context, (uint32_t)number, parser->depth);
  return scan_text(reader, "complex(") ? read_complex(parser) : read_number(parser);
}

static const Object *read_object(Parser *parser) {
  if (parser->depth == MAX_NESTING) {
    fail(parser->arena->error, ERROR_LIMIT, NONE,
         "a literal is nested past marshal's limit of 2,000");
    return NULL;
  }
  parser->depth++;
  const Object *object = read_unnested(parser);
  parser->depth--;
  scan_blanks(parser->reader);
  return object;
}

const Object *literal_read(Arena *arena, const Version *version, Reader *reader,
                           const CodeSpelling *codes) {
  return read_object(&(Parser){arena, version, reader, codes, codes ? codes->depth : 0});
}
