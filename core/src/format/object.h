// The values that marshal holds. An object never changes once it is shared. The constructors
// allocate from the root of the arena given, and give NULL on failure or for a NULL argument.
#pragma once

#include "base/arena.h"

typedef enum {
  OBJECT_NONE,
  OBJECT_FALSE,
  OBJECT_TRUE,
  OBJECT_ELLIPSIS,
  OBJECT_STOP_ITERATION,
  OBJECT_INT,     // `integer`
  OBJECT_LONG,    // `size` 15-bit digits in `bytes`, two bytes each, and `negative`
  OBJECT_FLOAT,   // `numbers[0]`
  OBJECT_COMPLEX, // `numbers`
  OBJECT_BYTES,   // `size` `bytes`
  OBJECT_STRING,  // `size` `bytes` of UTF-8 that may hold NULs and surrogates, then a NUL
  OBJECT_TUPLE,   // `size` `items`, like the kinds below
  OBJECT_LIST,
  OBJECT_SET,
  OBJECT_FROZENSET,
  OBJECT_DICT, // keys and values in turn
  OBJECT_FROZENDICT,
  OBJECT_SLICE,
  OBJECT_CODE,
  OBJECT_PRINTED, // a constant known only by how a log printed it; laid out like a string
} ObjectKind;

enum { MAX_NESTING = 2000 };

typedef struct CodeObject CodeObject;

typedef struct Object {
  uint8_t kind;
  bool negative : 1, interned : 1;
  bool is_held : 1, is_held_twice : 1; // by containers and code objects, for marshal_write
  uint16_t height;                     // levels of objects inside it
  uint32_t size;
  union {
    int32_t integer;
    const double *numbers;
    const uint8_t *bytes;
    const struct Object *const *items;
    const CodeObject *code;
  };
} Object;

enum {
  CO_OPTIMIZED = 0x1,
  CO_NEWLOCALS = 0x2,
  CO_VARARGS = 0x4,
  CO_VARKEYWORDS = 0x8,
  CO_NOFREE = 0x40, // 3.10 alone
  CO_GENERATOR = 0x20,
  CO_COROUTINE = 0x80,
  CO_ITERABLE_COROUTINE = 0x100,
  CO_ASYNC_GENERATOR = 0x200,
  CO_SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ITERABLE_COROUTINE | CO_ASYNC_GENERATOR,
  CO_HAS_DOCSTRING = 0x4000000,
};

// The fields that do not depend on the instructions.
typedef struct {
  const Object *name, *qualified_name, *filename; // `qualified_name` is NULL on 3.10
  int32_t first_line;
  uint32_t flags;
  uint32_t argument_count, positional_only_count, keyword_only_count;
  uint32_t stack_size;
} CodeHeader;

// A code object as marshal lays it out. The reader has checked that each field is of the kind
// that CPython demands (bytes, tuple, tuple of strings) and that no count is negative.
struct CodeObject {
  CodeHeader header;
  const Object *bytecode, *constants, *names, *line_table;
  // With an exception table:
  const Object *variable_names, *variable_kinds, *exception_table;
  // Without:
  uint32_t local_count;
  const Object *local_names, *cell_names, *free_names;
};

const Object *object_singleton(ObjectKind kind); // up to OBJECT_STOP_ITERATION
// A copy of a model that holds no other objects.
const Object *object_new(Arena *arena, const Object *model);
const Object *object_int(Arena *arena, int32_t value);
// A float, or with two numbers a complex.
const Object *object_numbers(Arena *arena, const double *numbers, size_t count);
const Object *object_bytes(Arena *arena, const uint8_t *bytes, size_t size);
const Object *object_string(Arena *arena, const char *text);
const Object *object_string_sized(Arena *arena, const char *text, size_t size);
// It keeps `items`, which must be in the root arena.
const Object *object_container(Arena *arena, ObjectKind kind, const Object *const *items,
                               size_t count);
const Object *object_tuple(Arena *arena, const Object *const *items, size_t count);
const Object *object_code(Arena *arena, const CodeObject *code);

static inline const char *object_text(const Object *string) {
  return (const char *)string->bytes;
}
bool object_is_text(const Object *object, const char *text);
// The text of a constant that has no literal, or NULL for any other. It is one that a log printed,
// or the list ["opsplit.opaque", number, text] that stands for a live object which marshal refuses.
const char *object_opaque_text(const Object *object);
bool tuple_has_text(const Object *tuple, const char *text);
static inline bool object_has_items(const Object *object) {
  return object->kind >= OBJECT_TUPLE && object->kind <= OBJECT_SLICE;
}

// Whether one can stand for the other as a constant: 1 is not True, and 0.0 is not -0.0. Code
// objects, and containers of containers, are the same only as themselves, which keeps both quick.
bool object_same(const Object *a, const Object *b);
uint32_t object_hash(const Object *object);
