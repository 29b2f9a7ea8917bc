// A pass keeps `origin` on whatever stands for an instruction, and keeps origins in order.
#pragma once

#include "code/builder.h"
#include "rewrite/scope.h"

typedef enum {
  PASS_PLAIN_CALLS,
  PASS_EXPLICIT_SUPER,
  PASS_NONE_JUMPS,
  PASS_SLICES,
  PASS_UNFUSE,
  PASS_DEAD_CODE,
  PASS_POINTLESS_JUMPS,
  PASS_PROPAGATE_LINES,
  PASS_THIN_LINES,
  PASS_MARK_RETURNS,
  PASS_UNMARK_RETURNS,
  PASS_COUNT,
  // Users cannot choose this one. It is plain-calls for LOAD_ATTR alone, as PyTorch 2.14 has it.
  PASS_PLAIN_ATTRIBUTES = PASS_COUNT,
} Pass;

// A bit for each Pass.
typedef uint32_t PassSet;

typedef struct {
  const char *name, *explanation;
  bool keeps_behaviour;
} PassInfo;

const PassInfo *pass_info(Pass pass);
// "none", "all" or names with commas between. An unknown name is ERROR_USAGE.
bool passes_parse(Arena *arena, const char *text, PassSet *passes);
// A sentence that names the chosen passes which changed nothing, or NULL if there is none to name.
const char *passes_idle_note(Arena *arena, PassSet chosen, PassSet used);
// TorchDynamo's before it cuts a function, and explicit super(), which every version needs.
PassSet passes_before_split(const Version *version);

// `code` itself is not changed, and comes back if no pass applies. NULL on failure.
Code *passes_run(Arena *arena, Code *code, PassSet passes, Scope *scope);

// Adds a method load, which pushes a pair, as an attribute load and a NULL.
void emit_bound_method(Builder *builder, const Instr *load);
