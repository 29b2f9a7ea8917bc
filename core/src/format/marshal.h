// marshal. Each object is a type byte and a payload; numbers are little-endian.
//
//   N F T . S          singletons                  r word         an earlier object, by number
//   i word             int                         l word digits  long; the count has its sign
//   g 8   y 8 8        float, complex              s word bytes   bytes
//   u t word utf-8     string, interned            a A word ascii, z Z byte ascii
//   ( [ < > word items tuple, list, set, frozenset ) byte items   short tuple
//   { } pairs 0        dict, frozendict            : three items  slice
//   c fields           code: see MARSHAL_FIELDS
//
// With 0x80 set in its type byte, an object gets the next number, in the order that objects start.
#pragma once

#include "base/buffer.h"
#include "base/reader.h"
#include "format/object.h"
#include "opcodes/opcodes.h"

enum { MARSHAL_NUMBERED = 0x80 };

// A code object's fields in their order: WORD(field) and OBJECT(field, what it must be).
#define MARSHAL_FIELDS(version)                                                                    \
  WORD(header.argument_count)                                                                      \
  WORD(header.positional_only_count)                                                               \
  WORD(header.keyword_only_count)                                                                  \
  if (!(version)->has_one_variable_list) {                                                         \
    WORD(local_count)                                                                              \
  }                                                                                                \
  WORD(header.stack_size)                                                                          \
  WORD(header.flags)                                                                               \
  OBJECT(bytecode, BYTES)                                                                          \
  OBJECT(constants, TUPLE)                                                                         \
  OBJECT(names, NAMES)                                                                             \
  if ((version)->has_one_variable_list) {                                                          \
    OBJECT(variable_names, NAMES)                                                                  \
    OBJECT(variable_kinds, BYTES)                                                                  \
  } else {                                                                                         \
    OBJECT(local_names, NAMES)                                                                     \
    OBJECT(free_names, NAMES)                                                                      \
    OBJECT(cell_names, NAMES)                                                                      \
  }                                                                                                \
  OBJECT(header.filename, STRING)                                                                  \
  OBJECT(header.name, STRING)                                                                      \
  if ((version)->has_qualified_names) {                                                            \
    OBJECT(header.qualified_name, STRING)                                                          \
  }                                                                                                \
  LINE(header.first_line)                                                                          \
  OBJECT(line_table, BYTES)                                                                        \
  if ((version)->has_exception_table) {                                                            \
    OBJECT(exception_table, BYTES)                                                                 \
  }

// Objects may point into the reader's bytes. A failure is ERROR_INPUT or ERROR_LIMIT.
const Object *marshal_read(Arena *arena, const Version *version, Reader *reader);
// An object that is reached twice is written once.
bool marshal_write(Arena *arena, const Version *version, const Object *object, Buffer *buffer);
// Whether that version's marshal has a type byte for it.
bool marshal_has_kind(const Version *version, ObjectKind kind);
