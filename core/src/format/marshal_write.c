#include "format/marshal.h"

#include "base/map.h"
#include "base/utf8.h"

typedef struct {
  Arena scratch;
  const Version *version;
  Buffer *buffer;
  Map numbers;
  uint32_t numbered;
  bool numbers_next; // the object about to be written
} Dumper;

static void write_object(Dumper *dumper, const Object *object);

bool marshal_has_kind(const Version *version, ObjectKind kind) {
  return kind == OBJECT_SLICE        ? version->marshal_version >= 5
         : kind == OBJECT_FROZENDICT ? version->marshal_version >= 6
                                     : kind != OBJECT_PRINTED;
}

static void write_type(Dumper *dumper, int type) {
  put_byte(dumper->buffer, (uint8_t)type | (dumper->numbers_next ? MARSHAL_NUMBERED : 0));
  dumper->numbered += dumper->numbers_next;
  dumper->numbers_next = false;
}

static void write_length(Dumper *dumper, int type, int short_type, uint32_t length) {
  bool is_short = short_type && length < 256;
  write_type(dumper, is_short ? short_type : type);
  if (is_short)
    put_byte(dumper->buffer, length);
  else
    put_word(dumper->buffer, length);
}

static void write_long(Dumper *dumper, const Object *object) {
  write_length(dumper, 'l', 0, object->negative ? 0U - object->size : object->size);
  put_bytes(dumper->buffer, object->bytes, 2 * (size_t)object->size);
}

static void write_numbers(Dumper *dumper, const Object *object) {
  write_type(dumper, object->size == 1 ? 'g' : 'y');
  for (uint32_t i = 0; i < object->size; i++) {
    uint64_t bits = 0;
    memcpy(&bits, &object->numbers[i], sizeof bits);
    put_word(dumper->buffer, (uint32_t)bits);
    put_word(dumper->buffer, (uint32_t)(bits >> 32));
  }
}

static void write_string(Dumper *dumper, const Object *object) {
  if (object->kind == OBJECT_BYTES)
    write_length(dumper, 's', 0, object->size);
  else if (is_ascii(object->bytes, object->size))
    write_length(dumper, object->interned ? 'A' : 'a', object->interned ? 'Z' : 'z', object->size);
  else
    write_length(dumper, object->interned ? 't' : 'u', 0, object->size);
  put_bytes(dumper->buffer, object->bytes, object->size);
}

static void write_items(Dumper *dumper, const Object *object) {
  char type = "([<>{}:"[object->kind - OBJECT_TUPLE];
  if (object->kind < OBJECT_DICT)
    write_length(dumper, type, object->kind == OBJECT_TUPLE ? ')' : 0, object->size);
  else
    write_type(dumper, type);
  for (uint32_t i = 0; i < object->size; i++)
    write_object(dumper, object->items[i]);
  if (object->kind == OBJECT_DICT || object->kind == OBJECT_FROZENDICT)
    put_byte(dumper->buffer, '0');
}

// Nothing can tell whether a code object's own bytes are shared, so they need no entry. But the
// parts of a driver share a long list of variables.
static void write_field(Dumper *dumper, const CodeObject *code, const Object *field) {
  enum { LONG_LIST = 16 };
  if (field->kind == OBJECT_BYTES && (field != code->variable_kinds || field->size < LONG_LIST))
    write_string(dumper, field);
  else
    write_object(dumper, field);
}

static void write_code(Dumper *dumper, const CodeObject *code) {
  write_type(dumper, 'c');
#define WORD(field) put_word(dumper->buffer, code->field);
#define LINE(field) put_word(dumper->buffer, (uint32_t)code->field);
#define OBJECT(field, kind) write_field(dumper, code, code->field);
  MARSHAL_FIELDS(dumper->version)
}

static void write_payload(Dumper *dumper, const Object *object) {
  if (!marshal_has_kind(dumper->version, object->kind))
    fail(dumper->scratch.error, ERROR_USAGE, NONE,
         "a constant is of a type that a .pyc of Python %s cannot hold", dumper->version->name);
  else if (object->kind == OBJECT_INT)
    write_length(dumper, 'i', 0, (uint32_t)object->integer);
  else if (object->kind == OBJECT_LONG)
    write_long(dumper, object);
  else if (object->kind <= OBJECT_COMPLEX)
    write_numbers(dumper, object);
  else if (object->kind <= OBJECT_STRING)
    write_string(dumper, object);
  else if (object->kind == OBJECT_CODE)
    write_code(dumper, object->code);
  else
    write_items(dumper, object);
}

static void write_object(Dumper *dumper, const Object *object) {
  if (object->kind <= OBJECT_STOP_ITERATION) {
    put_byte(dumper->buffer, (uint8_t) "NFT.S"[object->kind]);
    return;
  }
  // What has one holder is met once, so it needs no number and no place in the map.
  if (!object->is_held_twice) {
    write_payload(dumper, object);
    return;
  }
  uint32_t *number = map_entry(&dumper->scratch, &dumper->numbers, object);
  if (number && *number != NONE) {
    put_byte(dumper->buffer, 'r');
    put_word(dumper->buffer, *number);
  } else if (number) {
    *number = dumper->numbered;
    dumper->numbers_next = true;
    write_payload(dumper, object);
  }
}

bool marshal_write(Arena *arena, const Version *version, const Object *object, Buffer *buffer) {
  Dumper dumper = {.scratch = arena_scratch(arena), .version = version, .buffer = buffer};
  write_object(&dumper, object);
  arena_free(&dumper.scratch);
  return arena_ok(arena);
}
