#include "diff/values.h"

#include <stdlib.h>
#include <string.h>

// A value's kind and contents. Those of a container are the numbers of its items.
struct ValueKey {
  const void *bytes; // NULL in an empty place of the table
  size_t size;
  uint32_t kind, hash, number;
};

static uint32_t hash_of(const ValueKey *key) {
  uint32_t hash = 2166136261U ^ key->kind;
  for (size_t i = 0; i < key->size; i++)
    hash = (hash ^ ((const uint8_t *)key->bytes)[i]) * 16777619;
  return hash ^ hash >> 15;
}

static ValueKey *place_of(ValueKey *keys, uint32_t capacity, const ValueKey *key) {
  for (uint32_t at = key->hash;; at++) {
    ValueKey *place = &keys[at & (capacity - 1)];
    if (!place->bytes || (place->hash == key->hash && place->kind == key->kind &&
                          place->size == key->size && !memcmp(place->bytes, key->bytes, key->size)))
      return place;
  }
}

static bool make_room(Values *values) {
  if (values->count < values->capacity / 2)
    return true;
  uint32_t capacity = values->capacity ? 2 * values->capacity : 64;
  ValueKey *keys = NEW(values->arena, ValueKey, capacity);
  if (!keys)
    return false;
  for (uint32_t i = 0; i < values->capacity; i++)
    if (values->keys[i].bytes)
      *place_of(keys, capacity, &values->keys[i]) = values->keys[i];
  values->keys = keys;
  values->capacity = capacity;
  return true;
}

static int compare_numbers(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left;
  uint32_t b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static const uint32_t *numbers_of_items(Values *values, const Object *container) {
  uint32_t *numbers = TAKE(values->arena, uint32_t, container->size);
  for (uint32_t i = 0; numbers && i < container->size; i++)
    numbers[i] = value_number(values, container->items[i]);
  // A set is written in an order that varies from one build to the next.
  if (numbers && (container->kind == OBJECT_SET || container->kind == OBJECT_FROZENSET))
    qsort(numbers, container->size, sizeof *numbers, compare_numbers);
  return numbers;
}

static ValueKey key_of(Values *values, const Object *object) {
  uint32_t kind = 2U * object->kind + object->negative;
  if (object_has_items(object))
    return (ValueKey){numbers_of_items(values, object), object->size * sizeof(uint32_t), kind};
  switch (object->kind) {
  case OBJECT_INT:
    return (ValueKey){&object->integer, sizeof object->integer, kind};
  case OBJECT_LONG:
    return (ValueKey){object->size ? (const void *)object->bytes : "", 2 * (size_t)object->size,
                      kind};
  case OBJECT_FLOAT:
  case OBJECT_COMPLEX:
    return (ValueKey){object->numbers, object->size * sizeof(double), kind};
  case OBJECT_CODE:
    return (ValueKey){(const void *)&object->code, sizeof(const CodeObject *), kind};
  default:
    return (ValueKey){object->size ? (const void *)object->bytes : "", object->size, kind};
  }
}

uint32_t value_number(Values *values, const Object *object) {
  if (!object || !arena_ok(values->arena))
    return NONE;
  uint32_t known = map_get(&values->known, object);
  if (known != NONE)
    return known;
  ValueKey key = key_of(values, object);
  if (!arena_ok(values->arena) || !make_room(values))
    return NONE;
  key.hash = hash_of(&key);
  ValueKey *place = place_of(values->keys, values->capacity, &key);
  if (!place->bytes) {
    key.number = values->count++;
    *place = key;
  }
  uint32_t *entry = map_entry(values->arena, &values->known, object);
  if (entry)
    *entry = place->number;
  return place->number;
}
