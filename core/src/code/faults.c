#include "code/faults.h"

static const char *const KEYS[] = {
    [FAULT_OPCODE] = "unknown-opcode",      [FAULT_OPERAND] = "operand-out-of-range",
    [FAULT_BOUNDARY] = "off-boundary",      [FAULT_TABLE] = "ill-formed-table",
    [FAULT_FIELDS] = "inconsistent-fields", [FAULT_UNDERFLOW] = "stack-underflow",
    [FAULT_DEPTH] = "unequal-depths",       [FAULT_STACK_SIZE] = "stack-size",
    [FAULT_NULL] = "null-as-value",         [FAULT_CALL_ORDER] = "call-order",
    [FAULT_SLOT_KIND] = "wrong-slot",       [FAULT_UNBOUND] = "unbound-variable",
    [FAULT_BLOCKS] = "block-stack",         [FAULT_SEQUENCE] = "broken-sequence",
    [FAULT_FALLS_OFF] = "falls-off-end",
};

const char *fault_key(FaultKind kind) {
  return KEYS[kind];
}

// Analysis passes an instruction again when its state changes.
static bool is_known(const Faults *faults, FaultKind kind, uint32_t index, uint32_t offset) {
  for (uint32_t i = 0; index != NONE && i < faults->count; i++) {
    const Fault *fault = &faults->items[i];
    if (fault->kind == kind && fault->index == index && fault->offset == offset)
      return true;
  }
  return false;
}

bool fault_add(Arena *arena, Faults *faults, FaultKind kind, uint32_t index, uint32_t offset,
               const char *text, ...) {
  if (faults->count >= MAX_FAULTS || is_known(faults, kind, index, offset))
    return false;
  va_list arguments;
  va_start(arguments, text);
  const char *message = arena_vprintf(arena, text, arguments);
  va_end(arguments);
  if (message)
    (void)APPEND(arena, *faults, (Fault){kind, index, offset, message});
  return false;
}

bool faults_none(Arena *arena, const Faults *faults, const CodeHeader *header) {
  if (!faults->count)
    return arena_ok(arena);
  const Fault *fault = &faults->items[0];
  const char *name = object_text(header->qualified_name ? header->qualified_name : header->name);
  if (fault->offset == NONE)
    return fail(arena->error, ERROR_BYTECODE, NONE, "%.100s: %s", name, fault->message);
  return fail(arena->error, ERROR_BYTECODE, fault->offset, "%.100s, offset %u: %s", name,
              fault->offset, fault->message);
}
