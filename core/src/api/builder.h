// The public builder: variables by name, and a prefix that is added at the end.
#pragma once

#include "api/result.h"
#include "rewrite/sources.h"
#include "rewrite/template.h"

struct opsplit_builder {
  Builder code;
  opsplit_builder *outer;
  Sources sources;
  LIST(Splice) templates; // those that are open
  bool is_finished;
  // The outermost alone:
  opsplit_result *result;
  Arena arena;
};

// Whether the call is to go ahead. A name that is NULL is a mistake; pass "" where there is none.
bool builder_ready(const opsplit_builder *builder, const char *name);
const Object *builder_literal(opsplit_builder *builder, const char *text);
// For OPSPLIT_LOCAL or OPSPLIT_CELL.
uint32_t builder_slot(opsplit_builder *builder, opsplit_place place, const char *name);

#define MISTAKE(builder, ...) fail((builder)->code.arena->error, ERROR_USAGE, NONE, __VA_ARGS__)
