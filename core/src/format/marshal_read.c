#include "format/marshal.h"

#include "base/utf8.h"

typedef struct {
  Arena *arena, scratch;
  const Version *version;
  Reader *reader;
  LIST(const Object *) numbered; // NULL while an object is still being read
  uint32_t depth;
  size_t promised;  // items that open containers have room for; each needs a byte
  uint64_t allowed; // how much more code there may be, shared fields counted each time
} Loader;

typedef enum { FIELD_BYTES, FIELD_TUPLE, FIELD_NAMES, FIELD_STRING } Field;

static const Object *read_object(Loader *loader);

static const Object *reject(Loader *loader, const char *problem) {
  uint32_t at = (uint32_t)loader->reader->at;
  if (loader->reader->overrun)
    fail(loader->arena->error, ERROR_INPUT, at,
         "the file is cut short: it ends after %u bytes, inside an object", at);
  else
    fail(loader->arena->error, ERROR_INPUT, at, "the file is damaged near byte %u: %s", at,
         problem);
  return NULL;
}

static const Object *read_long(Loader *loader) {
  uint32_t word = read_word(loader->reader);
  bool negative = word > INT32_MAX;
  uint32_t count = negative ? 0U - word : word;
  const uint8_t *digits =
      read_bytes(loader->reader, count > INT32_MAX ? SIZE_MAX : 2 * (size_t)count);
  bool sound = digits && (!count || digits[2 * count - 2] || digits[2 * count - 1]);
  for (uint32_t i = 0; sound && i < count; i++)
    sound = digits[2 * i + 1] < 0x80;
  if (!sound)
    return reject(loader, "a long integer has a digit out of range");
  return object_new(
      loader->arena,
      &(Object){.kind = OBJECT_LONG, .negative = negative, .size = count, .bytes = digits});
}

static double read_binary_number(Loader *loader) {
  uint64_t bits = read_word(loader->reader);
  bits |= (uint64_t)read_word(loader->reader) << 32;
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static const Object *read_numbers(Loader *loader, size_t count) {
  double numbers[2] = {0};
  for (size_t i = 0; i < count; i++)
    numbers[i] = read_binary_number(loader);
  return object_numbers(loader->arena, numbers, count);
}

static const Object *read_string(Loader *loader, uint8_t type) {
  uint32_t size =
      type == 'z' || type == 'Z' ? read_byte(loader->reader) : read_word(loader->reader);
  const uint8_t *bytes = read_bytes(loader->reader, size);
  if (!bytes || !(is_ascii(bytes, size) || ((type == 'u' || type == 't') && is_utf8(bytes, size))))
    return reject(loader, "a string is not in its stated encoding");
  uint8_t *copy = TAKE(loader->arena, uint8_t, (size_t)size + 1);
  if (!copy)
    return NULL;
  memcpy(copy, bytes, size);
  copy[size] = 0;
  return object_new(loader->arena, &(Object){.kind = OBJECT_STRING,
                                             .interned = type == 't' || type == 'A' || type == 'Z',
                                             .size = size,
                                             .bytes = copy});
}

static const Object *read_raw_bytes(Loader *loader) {
  Object model = {.kind = OBJECT_BYTES, .size = read_word(loader->reader)};
  model.bytes = read_bytes(loader->reader, model.size);
  return model.bytes ? object_new(loader->arena, &model) : reject(loader, "");
}

static const Object *read_items(Loader *loader, ObjectKind kind, uint32_t count) {
  size_t left = reader_left(loader->reader);
  if (count > left || loader->promised > left - count) {
    read_bytes(loader->reader, SIZE_MAX);
    return reject(loader, "");
  }
  loader->promised += count;
  const Object **items = TAKE(loader->arena, const Object *, count);
  for (uint32_t i = 0; items && i < count; i++) {
    loader->promised--;
    if (!(items[i] = read_object(loader)))
      return NULL;
  }
  return object_container(loader->arena, kind, items, count);
}

static const Object *read_pairs(Loader *loader, ObjectKind kind) {
  LIST(const Object *) items = {0};
  Reader *reader = loader->reader;
  (void)RESERVE(loader->arena, items, 1);
  while (items.count % 2 || !reader_left(reader) || reader->bytes[reader->at] != '0') {
    const Object *item = read_object(loader);
    if (!item || !APPEND(loader->arena, items, item))
      return NULL;
  }
  read_byte(reader);
  return object_container(loader->arena, kind, items.items, items.count);
}

static bool is_field(const Object *object, Field field) {
  static const uint8_t KINDS[] = {OBJECT_BYTES, OBJECT_TUPLE, OBJECT_TUPLE, OBJECT_STRING};
  bool fits = object->kind == KINDS[field];
  for (uint32_t i = 0; fits && field == FIELD_NAMES && i < object->size; i++)
    fits = object->items[i]->kind == OBJECT_STRING;
  return fits;
}

static const Object *read_field(Loader *loader, Field field) {
  const Object *object = arena_ok(loader->arena) ? read_object(loader) : NULL;
  if (!object)
    return NULL;
  if (object->size > loader->allowed) {
    fail(loader->arena->error, ERROR_LIMIT, NONE,
         "the file's shared code expands past the limit of 16 MB plus four times its size");
    return NULL;
  }
  loader->allowed -= object->size;
  return is_field(object, field) ? object
                                 : reject(loader, "a code object has a field of the wrong type");
}

static uint32_t read_count(Loader *loader) {
  uint32_t count = read_word(loader->reader);
  if (count > INT32_MAX)
    reject(loader, "a code object has a negative count");
  return count;
}

static const Object *read_code(Loader *loader) {
  CodeObject *code = NEW(&loader->scratch, CodeObject, 1); // off the stack, as this recurses
  if (!code)
    return NULL;
#define WORD(field) code->field = read_count(loader);
#define LINE(field) code->field = (int32_t)read_word(loader->reader);
#define OBJECT(field, kind) code->field = read_field(loader, FIELD_##kind);
  MARSHAL_FIELDS(loader->version)
  return object_code(loader->arena, code);
}

static const Object *read_reference(Loader *loader) {
  uint32_t number = read_word(loader->reader);
  if (number >= loader->numbered.count)
    return reject(loader, "a reference names no earlier object");
  const Object *object = loader->numbered.items[number];
  return object ? object : reject(loader, "an object contains itself");
}

static const Object *read_payload(Loader *loader, uint8_t type) {
  Reader *reader = loader->reader;
  switch (type) {
  case 'i':
    return object_int(loader->arena, (int32_t)read_word(reader));
  case 'l':
    return read_long(loader);
  case 'g':
  case 'y':
    return read_numbers(loader, type == 'g' ? 1 : 2);
  case 's':
    return read_raw_bytes(loader);
  case 'u':
  case 't':
  case 'a':
  case 'A':
  case 'z':
  case 'Z':
    return read_string(loader, type);
  case ')':
    return read_items(loader, OBJECT_TUPLE, read_byte(reader));
  case '(':
    return read_items(loader, OBJECT_TUPLE, read_word(reader));
  case '[':
    return read_items(loader, OBJECT_LIST, read_word(reader));
  case '<':
    return read_items(loader, OBJECT_SET, read_word(reader));
  case '>':
    return read_items(loader, OBJECT_FROZENSET, read_word(reader));
  case ':':
    return read_items(loader, OBJECT_SLICE, 3);
  case '{':
    return read_pairs(loader, OBJECT_DICT);
  case '}':
    return read_pairs(loader, OBJECT_FROZENDICT);
  case 'c':
    return read_code(loader);
  default:
    return reject(loader, "an object has an unknown type");
  }
}

static const Object *read_numbered(Loader *loader, uint8_t type) {
  uint32_t number = loader->numbered.count;
  if (type & MARSHAL_NUMBERED && !APPEND(&loader->scratch, loader->numbered, NULL))
    return NULL;
  loader->depth++;
  const Object *object = read_payload(loader, type & ~MARSHAL_NUMBERED & 0xff);
  loader->depth--;
  if (object && !marshal_has_kind(loader->version, object->kind))
    return reject(loader, "an object has a type from a later Python");
  if (type & MARSHAL_NUMBERED)
    loader->numbered.items[number] = object;
  return object;
}

static const Object *read_object(Loader *loader) {
  if (loader->depth >= MAX_NESTING)
    return object_new(loader->arena, &(Object){.height = MAX_NESTING}); // fails, naming the limit
  uint8_t type = read_byte(loader->reader);
  const Object *object = NULL;
  switch (type & ~MARSHAL_NUMBERED) {
  case 'N':
    return object_singleton(OBJECT_NONE);
  case 'F':
    return object_singleton(OBJECT_FALSE);
  case 'T':
    return object_singleton(OBJECT_TRUE);
  case '.':
    return object_singleton(OBJECT_ELLIPSIS);
  case 'S':
    return object_singleton(OBJECT_STOP_ITERATION);
  case 'r':
    object = read_reference(loader);
    break;
  default:
    object = read_numbered(loader, type);
  }
  return loader->reader->overrun ? reject(loader, "") : object;
}

const Object *marshal_read(Arena *arena, const Version *version, Reader *reader) {
  Loader loader = {.arena = arena_root(arena),
                   .scratch = arena_scratch(arena),
                   .version = version,
                   .reader = reader,
                   .allowed = (16U << 20) + 4 * (uint64_t)reader->size};
  const Object *object = read_object(&loader);
  arena_free(&loader.scratch);
  return arena_ok(arena) ? object : NULL;
}
