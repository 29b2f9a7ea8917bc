#include "format/object.h"

#include <string.h>

const Object *object_singleton(ObjectKind kind) {
  static const Object SINGLETONS[] = {{.kind = OBJECT_NONE},
                                      {.kind = OBJECT_FALSE},
                                      {.kind = OBJECT_TRUE},
                                      {.kind = OBJECT_ELLIPSIS},
                                      {.kind = OBJECT_STOP_ITERATION}};
  return &SINGLETONS[kind];
}

const Object *object_new(Arena *arena, const Object *model) {
  if (model->height >= MAX_NESTING) {
    fail(arena->error, ERROR_LIMIT, NONE, "objects are nested past marshal's limit of 2,000");
    return NULL;
  }
  Object *object = TAKE(arena_root(arena), Object, 1);
  if (object)
    *object = *model;
  return object;
}

const Object *object_int(Arena *arena, int32_t value) {
  return object_new(arena, &(Object){.kind = OBJECT_INT, .integer = value});
}

const Object *object_numbers(Arena *arena, const double *numbers, size_t count) {
  Object model = {.kind = count == 1 ? OBJECT_FLOAT : OBJECT_COMPLEX,
                  .size = (uint32_t)count,
                  .numbers = arena_copy(arena_root(arena), numbers, count, sizeof *numbers)};
  return model.numbers ? object_new(arena, &model) : NULL;
}

static const Object *copy_of_bytes(Arena *arena, ObjectKind kind, const void *bytes, size_t size) {
  uint8_t *copy = bytes || !size ? TAKE(arena_root(arena), uint8_t, size + 1) : NULL;
  if (!copy)
    return NULL;
  if (size)
    memcpy(copy, bytes, size);
  copy[size] = 0;
  return object_new(arena, &(Object){.kind = (uint8_t)kind, .size = (uint32_t)size, .bytes = copy});
}

const Object *object_bytes(Arena *arena, const uint8_t *bytes, size_t size) {
  return copy_of_bytes(arena, OBJECT_BYTES, bytes, size);
}

const Object *object_string_sized(Arena *arena, const char *text, size_t size) {
  return copy_of_bytes(arena, OBJECT_STRING, text, size);
}

const Object *object_string(Arena *arena, const char *text) {
  return text ? object_string_sized(arena, text, strlen(text)) : NULL;
}

// This is the one change that an object undergoes once it is made.
static void note_holder(const Object *held) {
  if (!held || held->kind <= OBJECT_STOP_ITERATION || held->is_held_twice)
    return;
  Object *object = (Object *)held;
  object->is_held_twice = object->is_held;
  object->is_held = true;
}

const Object *object_container(Arena *arena, ObjectKind kind, const Object *const *items,
                               size_t count) {
  Object model = {.kind = (uint8_t)kind, .size = (uint32_t)count, .items = items};
  for (size_t i = 0; items && i < count; i++) {
    if (!items[i])
      return NULL;
    note_holder(items[i]);
    if (items[i]->height >= model.height)
      model.height = (uint16_t)(items[i]->height + 1);
  }
  return items ? object_new(arena, &model) : NULL;
}

const Object *object_tuple(Arena *arena, const Object *const *items, size_t count) {
  return object_container(arena, OBJECT_TUPLE,
                          arena_copy(arena_root(arena), items, count, sizeof(const Object *)),
                          count);
}

const Object *object_code(Arena *arena, const CodeObject *code) {
  if (!arena_ok(arena))
    return NULL;
  const Object *const fields[] = {code->header.name,     code->header.qualified_name,
                                  code->header.filename, code->constants,
                                  code->names,           code->variable_names,
                                  code->variable_kinds,  code->local_names,
                                  code->cell_names,      code->free_names};
  for (size_t i = 0; i < LENGTH(fields); i++)
    note_holder(fields[i]);
  uint16_t inside = code->constants->height > 1 ? code->constants->height : 1;
  Object model = {.kind = OBJECT_CODE,
                  .height = (uint16_t)(inside + 1),
                  .code = arena_copy(arena_root(arena), code, 1, sizeof *code)};
  return model.code ? object_new(arena, &model) : NULL;
}

bool object_is_text(const Object *object, const char *text) {
  return object->kind == OBJECT_STRING && object->bytes[0] == (uint8_t)text[0] &&
         strlen(text) == object->size && memcmp(object->bytes, text, object->size) == 0;
}

bool tuple_has_text(const Object *tuple, const char *text) {
  for (uint32_t i = 0; tuple && i < tuple->size; i++)
    if (object_is_text(tuple->items[i], text))
      return true;
  return false;
}

// The bytes that decide the value of an object that holds no others.
static size_t payload(const Object *object, const void **bytes) {
  *bytes = object->bytes;
  switch (object->kind) {
  case OBJECT_INT:
    *bytes = &object->integer;
    return sizeof object->integer;
  case OBJECT_LONG:
    return 2 * (size_t)object->size;
  case OBJECT_FLOAT:
  case OBJECT_COMPLEX:
    return sizeof(double) * object->size;
  default:
    return object->size;
  }
}

static bool has_identity(const Object *object) {
  enum { MAX_COMPARED = 256 };
  return object->height > 1 || object->size > MAX_COMPARED ||
         (object->kind > OBJECT_TUPLE && object->kind != OBJECT_PRINTED);
}

bool object_same(const Object *a, const Object *b) {
  if (a == b)
    return true;
  if (a->kind != b->kind || a->size != b->size || a->negative != b->negative ||
      (a->kind != OBJECT_STRING && (has_identity(a) || has_identity(b))))
    return false;
  if (a->kind == OBJECT_TUPLE) {
    for (uint32_t i = 0; i < a->size; i++)
      if (!object_same(a->items[i], b->items[i]))
        return false;
    return true;
  }
  const void *left = NULL;
  const void *right = NULL;
  size_t size = payload(a, &left);
  payload(b, &right);
  return !size || memcmp(left, right, size) == 0;
}

uint32_t object_hash(const Object *object) {
  enum { PRIME = 16777619, MAX_HASHED = 512 };
  uint32_t hash = 2166136261U ^ object->kind ^ object->size << 8;
  if (object->kind != OBJECT_STRING && has_identity(object))
    return (uint32_t)((uint64_t)(uintptr_t)object * 0x9e3779b97f4a7c15U >> 32);
  if (object->kind == OBJECT_TUPLE) {
    for (uint32_t i = 0; i < object->size; i++)
      hash = (hash ^ object_hash(object->items[i])) * PRIME;
    return hash ^ hash >> 15;
  }
  const void *bytes = NULL;
  size_t size = payload(object, &bytes);
  for (size_t i = 0; i < size && i < MAX_HASHED; i++)
    hash = (hash ^ ((const uint8_t *)bytes)[i % 2 ? size - 1 - i / 2 : i / 2]) * PRIME;
  return hash ^ hash >> 15;
}

const char *object_opaque_text(const Object *object) {
  if (object->kind == OBJECT_PRINTED)
    return object_text(object);
  bool stands_in = object->kind == OBJECT_LIST && object->size == 3 &&
                   object_is_text(object->items[0], "opsplit.opaque") &&
                   object->items[2]->kind == OBJECT_STRING;
  return stands_in ? object_text(object->items[2]) : NULL;
}
