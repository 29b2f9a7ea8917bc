// What the decoder and the verifier find wrong with one code object.
#pragma once

#include "format/object.h"

typedef enum {
  FAULT_OPCODE,
  FAULT_OPERAND,
  FAULT_BOUNDARY,
  FAULT_TABLE,
  FAULT_FIELDS,
  FAULT_UNDERFLOW,
  FAULT_DEPTH,
  FAULT_STACK_SIZE,
  FAULT_NULL,
  FAULT_CALL_ORDER,
  FAULT_SLOT_KIND,
  FAULT_UNBOUND,
  FAULT_BLOCKS,
  FAULT_SEQUENCE,
  FAULT_FALLS_OFF,
} FaultKind;

typedef struct {
  FaultKind kind;
  uint32_t index;  // of the instruction, or NONE
  uint32_t offset; // NONE until the code has bytes, and for a fault of the whole
  const char *message;
} Fault;

// Holds the first MAX_FAULTS.
typedef LIST(Fault) Faults;
enum { MAX_FAULTS = 100 };

// Always returns false.
PRINTF_LIKE(6, 7)
bool fault_add(Arena *arena, Faults *faults, FaultKind kind, uint32_t index, uint32_t offset,
               const char *text, ...);
// A stable name such as "stack-underflow".
const char *fault_key(FaultKind kind);
// True if there is no fault. Otherwise records the first as an ERROR_BYTECODE.
bool faults_none(Arena *arena, const Faults *faults, const CodeHeader *header);
