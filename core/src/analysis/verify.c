// Finds what would crash the interpreter or corrupt its frame. The decoder has found what is
// wrong with the bytes, and the stack analysis what is wrong with depths and blocks.
#include "analysis/verify.h"

#include "analysis/quick_bindings.h"
#include "analysis/transfer.h"
#include "analysis/variables.h"
#include "code/assemble.h"
#include "code/decode.h"
#include "code/legalise.h"

typedef struct {
  Arena *arena;
  const Code *code;
  Faults *faults;
  const Stacks *stacks;
  uint8_t *accesses; // by variable: a bit for each Access; made when first needed
} Verifier;

#define FAULT(verifier, kind, index, ...)                                                          \
  fault_add((verifier)->arena, (verifier)->faults, kind, index, NONE, __VA_ARGS__)

// ---- Each instruction by itself ----

static void check_operand(Verifier *verifier, uint32_t index, const Instr *instr,
                          const OpInfo *info) {
  const Code *code = verifier->code;
  uint32_t most = info->most | only_if(!info->most, INT32_MAX);
  if (only_if(info->operand == OPERAND_NUMBER, instr->arg - info->least > most - info->least))
    FAULT(verifier, FAULT_OPERAND, index, "the argument %u is out of range for %s", instr->arg,
          op_name(instr->op));
  if (info->operand == OPERAND_CELL &&
      !(code->variables.items[instr->arg].kind & (VARIABLE_CELL | VARIABLE_FREE)))
    FAULT(verifier, FAULT_OPERAND, index, "%s needs a cell, but %.80s is a plain local",
          op_name(instr->op), code_variable_name(code, instr->arg));
  if (!code->version->has_one_variable_list && info->operand == OPERAND_LOCAL &&
      !(code->variables.items[instr->arg].kind & VARIABLE_LOCAL))
    FAULT(verifier, FAULT_OPERAND, index, "%s asks for variable %u, which is out of range",
          op_name(instr->op), instr->arg);
}

static bool keyword_names_fit(const Code *code, uint32_t index) {
  const Object *names = code_at(code, index)->value;
  Op next = code_op(code, index + 1);
  return (next == OP_PRECALL || next == OP_CALL) &&
         (names->kind == OBJECT_PRINTED ||
          (names->kind == OBJECT_TUPLE && names->size <= code_at(code, index + 1)->arg));
}

static bool loop_end_fits(const Code *code, uint32_t end) {
  unsigned length = code->version->loop_end_length;
  Op pop = version_has(code->version, OP_POP_ITER) ? OP_POP_ITER : OP_POP_TOP;
  return (length < 1 || code_op(code, end) == OP_END_FOR) &&
         (length < 2 || code_op(code, end + 1) == pop);
}

// A RESUME that says "after yield from or await" promises a delegate under the yielded value.
static bool delegate_is_missing(const Code *code, uint32_t resume) {
  enum { PLACE_MASK = 3, AFTER_YIELD_FROM = 2 };
  return (code_at(code, resume)->arg & PLACE_MASK) >= AFTER_YIELD_FROM &&
         code_op(code, resume - 1) == OP_YIELD_VALUE && code_op(code, resume - 2) != OP_SEND;
}

// What the instruction takes for granted about the code around it and does not find, or NULL.
static const char *missing_companion(const Code *code, uint32_t index) {
  const Instr *instr = code_at(code, index);
  switch (instr->op) {
  case OP_KW_NAMES:
    return keyword_names_fit(code, index)
               ? NULL
               : "a tuple of names, and straight after it a call with that many arguments";
  case OP_PRECALL:
    return code_op(code, index + 1) == OP_CALL && code_at(code, index + 1)->arg == instr->arg
               ? NULL
               : "a CALL with the same argument straight after it";
  case OP_FOR_ITER:
    return loop_end_fits(code, instr->target)
               ? NULL
               : "the loop's own end, from END_FOR on, at its target";
  case OP_RESUME:
    return delegate_is_missing(code, index)
               ? "a SEND before its YIELD_VALUE, as throw() and close() look for the delegate"
               : NULL;
  case OP_YIELD_VALUE:
  case OP_YIELD_FROM:
  case OP_RETURN_GENERATOR:
    return code->header.flags & CO_SUSPENDS ? NULL : "the flags of a generator or coroutine";
  default:
    return NULL;
  }
}

static void check_free_variables(Verifier *verifier) {
  const Code *code = verifier->code;
  uint32_t declared = 0;
  uint32_t copied = 0;
  for (uint32_t slot = 0; slot < code->variables.count; slot++)
    declared += !!(code->variables.items[slot].kind & VARIABLE_FREE);
  for (uint32_t i = 0; code_op(code, i) == OP_COPY_FREE_VARS || code_op(code, i) == OP_MAKE_CELL;
       i++)
    if (code_op(code, i) == OP_COPY_FREE_VARS)
      copied = code_at(code, i)->arg;
  if (version_has(code->version, OP_COPY_FREE_VARS) && copied != declared)
    FAULT(verifier, FAULT_FIELDS, 0, "the prefix copies %u free variables, but the code has %u",
          copied, declared);
}

// ---- What it takes from the stack ----

// Storing a NULL unbinds: fine for a scratch variable or a comprehension's, a fault for any other.
static bool may_store_null(Verifier *verifier, uint32_t slot) {
  const Code *code = verifier->code;
  if (!verifier->accesses) {
    verifier->accesses = NEW(verifier->arena, uint8_t, code->variables.count);
    for (uint32_t i = 0; verifier->accesses && i < code->instrs.count; i++) {
      VariableUse uses[2];
      for (unsigned nth = instr_variable_uses(code->version, code_at(code, i), uses); nth-- > 0;)
        verifier->accesses[uses[nth].slot] |= (uint8_t)(1U << uses[nth].access);
    }
  }
  return !verifier->accesses || verifier->accesses[slot] == 1 << ACCESS_STORE ||
         verifier->accesses[slot] & 1 << ACCESS_TAKE;
}

static bool accepts(int letter, uint8_t holds) {
  if (letter == 'v')
    return holds == HOLDS_OBJECT;
  if (letter == 'n')
    return !(holds & HOLDS_RAW);
  return letter == 'x' || !(holds & HOLDS_OBJECT);
}

static void reject_input(Verifier *verifier, uint32_t index, uint32_t nth, const Slot *slot) {
  const OpInfo *info = code_info(verifier->code, index);
  const char *name = op_name(code_at(verifier->code, index)->op);
  if (slot->holds & HOLDS_RAW)
    FAULT(verifier, FAULT_SLOT_KIND, index, "%s takes a raw integer for an object", name);
  else if (!(slot->holds & HOLDS_NULL))
    FAULT(verifier, FAULT_SLOT_KIND, index, "%s takes an object for a loop's index or NULL", name);
  else if (info->is_call && nth < 2 && info->pops[1 - nth] == 'n')
    FAULT(verifier, FAULT_CALL_ORDER, index,
          "the call's slots are in the wrong order: on Python %s the NULL goes %s the callable",
          verifier->code->version->name, nth ? "below" : "above");
  else
    FAULT(verifier, FAULT_NULL, index, "%s consumes %s as a value", name,
          slot->holds == HOLDS_NULL ? "a NULL" : "a slot that may be NULL");
}

static void check_reach(Verifier *verifier, uint32_t index, const Slot *reached) {
  if (code_at(verifier->code, index)->op != OP_RERAISE) {
    if (reached->holds != HOLDS_OBJECT)
      reject_input(verifier, index, NONE, reached);
  } else if (reached->kind != SLOT_LASTI) {
    FAULT(verifier, FAULT_SLOT_KIND, index, "RERAISE finds no lasti where its argument points");
  }
}

// A loop's index lies straight above its iterator, which is the lowest slot that is popped.
static bool takes_any_objects(const Instr *instr, const OpInfo *info) {
  return instr->op != OP_RERAISE && info->pops[1] != 'k';
}

static void check_inputs(Verifier *verifier, uint32_t index, const Instr *instr,
                         const OpInfo *info) {
  const Slot *slot = verifier->stacks->before[index];
  uint64_t need = instr_stack_need(verifier->code->version, instr);
  if (!slot || need > slot->depth || (need <= slot->objects && takes_any_objects(instr, info)))
    return;
  for (uint32_t nth = op_pops(info, instr->arg); nth-- > 0; slot = slot->below) {
    bool stores_null = slot->kind == SLOT_NULL &&
                       (info->operand == OPERAND_LOCAL || info->operand == OPERAND_LOCAL_PAIR);
    if (!accepts(nth < info->pop_count ? (uint8_t)info->pops[nth] : 'v', slot->holds) ||
        (stores_null &&
         !may_store_null(verifier, nth + 1 < info->pop_count ? instr->second_slot : instr->arg)))
      reject_input(verifier, index, nth, slot);
  }
  if (instr->arg && (info->spread == SPREAD_REACHES || instr->op == OP_COPY))
    check_reach(verifier, index, slot_below(slot, instr->arg - 1));
  if (instr->arg && info->reaches_further)
    check_reach(verifier, index, slot_below(slot, instr->arg - 1 + info->reaches_further));
}

// ---- Loads that do not check ----

static void check_trusted_loads(Verifier *verifier) {
  const Code *code = verifier->code;
  if (code->version->checks_every_load ||
      trusted_loads_are_bound(verifier->arena, verifier->stacks))
    return;
  const uint8_t *found = bindings_found(
      verifier->arena, graph_build(verifier->arena, verifier->stacks, NULL), RAISERS_INSTRUCTIONS);
  for (uint32_t i = 0; found && i < code->instrs.count; i++) {
    if (!(found[i] & (BINDING_UNBOUND | BINDING_UNBOUND << 2)))
      continue;
    VariableUse uses[2];
    for (unsigned nth = instr_variable_uses(code->version, code_at(code, i), uses); nth-- > 0;)
      if (uses[nth].access == ACCESS_TRUST && found[i] >> 2 * nth & BINDING_UNBOUND)
        FAULT(verifier, FAULT_UNBOUND, i,
              "%s does not check, but the slot of %.80s may be empty here",
              op_name(code_op(code, i)), code_variable_name(code, uses[nth].slot));
  }
}

static const Stacks *check_code(Arena *arena, const Code *code, Faults *faults) {
  Verifier verifier = {arena, code, faults, stacks_analyse(arena, code, faults), NULL};
  if (!verifier.stacks)
    return NULL;
  for (uint32_t i = 0; i < code->instrs.count; i++) {
    const Instr *instr = code_at(code, i);
    const OpInfo *info = code_info(code, i);
    const char *missing = missing_companion(code, i);
    if (missing)
      FAULT(&verifier, FAULT_SEQUENCE, i, "%s needs %s", op_name(instr->op), missing);
    check_operand(&verifier, i, instr, info);
    check_inputs(&verifier, i, instr, info);
  }
  if (code->instrs.count)
    check_free_variables(&verifier);
  check_trusted_loads(&verifier);
  return verifier.stacks;
}

static uint32_t first_overflow(const Stacks *stacks) {
  uint32_t index = 0;
  while (!stacks->before[index] || stacks->before[index]->depth <= stacks->code->header.stack_size)
    index++;
  return index;
}

bool verify_code(Arena *arena, const Code *code, Faults *faults) {
  check_code(arena, code, faults);
  return arena_ok(arena);
}

bool verify_object(Arena *arena, const Version *version, const CodeObject *object, Faults *faults) {
  uint32_t first = faults->count;
  const Code *code = decode_for_checks(arena, version, object, faults);
  if (!code)
    return arena_ok(arena);
  const Stacks *stacks = check_code(arena, code, faults);
  if (stacks && stacks->deepest > code->header.stack_size)
    fault_add(arena, faults, FAULT_STACK_SIZE, first_overflow(stacks), NONE,
              "the declared stack size, %u, is too small: the code needs %u",
              code->header.stack_size, stacks->deepest);
  for (uint32_t i = first; i < faults->count; i++)
    if (faults->items[i].index != NONE)
      faults->items[i].offset = code_at(code, faults->items[i].index)->origin;
  return arena_ok(arena);
}

const Object *verified(Arena *arena, const Version *version, const Object *object) {
  Arena scratch = arena_borrow(arena);
  Faults faults = {0};
  bool sound = object && verify_object(&scratch, version, object->code, &faults) &&
               faults_none(&scratch, &faults, &object->code->header);
  arena_free(&scratch);
  return sound ? object : NULL;
}

const Object *assemble_verified(Arena *arena, Code *code) {
  return code ? verified(arena, code->version, assemble(arena, code)) : NULL;
}

const Object *verify_and_assemble(Arena *arena, Code *code) {
  if (!code || !arena_ok(arena) || !legalise(arena, code))
    return NULL;
  Arena scratch = arena_borrow(arena);
  Faults faults = {0};
  const Stacks *stacks = check_code(&scratch, code, &faults);
  uint32_t deepest = stacks ? stacks->deepest : 0;
  arena_free(&scratch);
  // A fault's message gives its offset, which only the bytes have.
  if (faults.count || !arena_ok(arena))
    return assemble_verified(arena, code);
  return assemble_legal(arena, code, deepest);
}
