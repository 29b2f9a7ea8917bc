// Puts a probe before each instruction of a copy of the code, so that a run can be stepped through
// with the real values. Tracing cannot see the stack, but the analysis knows every slot:
//
//   COPY 2; COPY 2; LOAD_FAST x; BUILD_TUPLE 3; LOAD_CONST recorder; LOAD_CONST site; STORE_SUBSCR
//
// The recorder is a string constant, which whoever runs the code exchanges for an object.
#pragma once

#include "code/code.h"
#include "report/json.h"

#define PROBE_RECORDER "<opsplit recorder>"

typedef struct {
  bool takes_values; // otherwise the recorder gets None, and can only count
  uint32_t sites;    // how many have been made, in all functions
  Json list;         // gets a description of each
} Probing;

// NULL on failure.
const Object *probe_function(Arena *arena, const Version *version, const Object *object,
                             uint32_t id, Probing *probing);
