// A pass keeps `origin` on whatever stands for an instruction, and keeps origins in order.
#pragma once

#include "format/pyc.h"
#include "code/code.h"

// Bit N is the pass at index N of the table.
typedef uint32_t PassSet;

typedef struct {
  const char *name, *explanation;
  bool keeps_behaviour;
} PassInfo;

// NULL past the end.
const PassInfo *pass_at(size_t index);
// "none", "all" or names with commas between. An unknown name is ERROR_USAGE.
bool passes_parse(Arena *arena, const char *text, PassSet *passes);
// Those that TorchDynamo runs on this version before it cuts a function.
PassSet passes_of_dynamo(const Version *version);
// The pass that spells out super(), which a resume function needs on every version.
PassSet passes_explicit_super(void);

// What a pass must know of the module around the code.
typedef struct {
  bool rebinds_super; // so `super()` may not be the builtin's call
} PassScope;
bool pass_scope_of(Arena *arena, const Module *module, PassScope *scope);

// `code` itself is not changed, and comes back if no pass applies. NULL on failure.
Code *passes_run(Arena *arena, Code *code, PassSet passes, const PassScope *scope);
