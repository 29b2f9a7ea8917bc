// Puts probes into a copy of the code, so that a run can be stepped through with the real values,
// or counted. Each probe is a numbered site, which the report describes.
//
// The probes store into the recorder. That is a string constant, which whoever runs the code
// exchanges for an object.
#pragma once

#include "code/code.h"
#include "report/json.h"

#define PROBE_RECORDER "<opsplit recorder>"

typedef struct {
  bool takes_values; // for the stepper; otherwise the probes only count
  uint32_t sites;    // how many have been made, in all functions
  Json list;         // gets a description of each
  Json uncounted;    // gets the instructions that no probe can count, each with the reason
} Probing;

// NULL on failure.
const Object *probe_function(Arena *arena, const Version *version, const Object *object,
                             uint32_t id, Probing *probing);
