// Rebuilds values from descriptions of where they come from.
#pragma once

#include "code/pool.h"
#include "rewrite/emit.h"

typedef enum {
  SOURCE_CONSTANT,  // `value`
  SOURCE_LOCAL,     // `slot`
  SOURCE_CELL,      // what the cell in `slot` holds
  SOURCE_GLOBAL,    // named `value`
  SOURCE_ATTRIBUTE, // `value` of the one part
  SOURCE_ITEM,      // of the first part, at the second
  SOURCE_TUPLE,
  SOURCE_LIST,
  SOURCE_SET,
  SOURCE_DICT, // keys and values in turn
  SOURCE_NULL,
} SourceKind;

typedef struct {
  SourceKind kind;
  const Object *value;
  uint32_t slot;
  const uint32_t *parts; // sources
  uint32_t part_count;
} SourceForm;

typedef struct {
  SourceForm form;
  uint32_t height;
  uint32_t uses, temporary; // during emit_sources
} Source;

// All zero but for the pool's arena is empty.
typedef struct {
  Pool values, keys;
  LIST(Source) list; // parallel to `keys`
} Sources;

static inline Sources sources_new(Arena *arena) {
  return (Sources){.values = {.arena = arena}, .keys = {.arena = arena}};
}

// The source's number, or NONE on failure. Equal descriptions get the same number, except
// containers, each of which stands for an object of its own.
uint32_t source_add(Sources *sources, SourceForm form);
// Item `index` of the tuple in `slot`.
uint32_t source_graph_output(Sources *sources, uint32_t slot, uint32_t index);

// Pushes each in turn. One that was just pushed is copied, and any other that is needed twice is
// kept in a temporary, so that nothing is looked up or built twice.
void emit_sources(Builder *builder, Sources *sources, const uint32_t *wanted, size_t count);
