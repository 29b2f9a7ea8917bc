#include "diff/compare.h"

#include "analysis/verify.h"
#include "diff/paths.h"

const char *verdict_key(Verdict verdict) {
  static const char *const KEYS[] = {"identical", "equivalent", "different", "added", "removed"};
  return KEYS[verdict];
}

static Comparison different(const char *reason) {
  return (Comparison){VERDICT_DIFFERENT, reason, NONE, NONE};
}

// ---- What is not an instruction ----

static bool have_same_parameters(Values *values, const Code *old, const Code *new) {
  const CodeHeader *a = &old->header;
  const CodeHeader *b = &new->header;
  uint32_t count = header_parameter_count(a);
  if (a->argument_count != b->argument_count || a->keyword_only_count != b->keyword_only_count ||
      a->positional_only_count != b->positional_only_count ||
      (a->flags ^ b->flags) & (CO_VARARGS | CO_VARKEYWORDS) || count > old->variables.count ||
      count > new->variables.count)
    return false;
  for (uint32_t i = 0; i < count; i++)
    if (value_number(values, old->variables.items[i].name) !=
        value_number(values, new->variables.items[i].name))
      return false;
  return true;
}

static uint32_t next_free_variable(const Code *code, uint32_t slot) {
  while (slot < code->variables.count && !(code->variables.items[slot].kind & VARIABLE_FREE))
    slot++;
  return slot;
}

// Their order is that of the cells in a closure.
static bool have_same_free_variables(Values *values, const Code *old, const Code *new) {
  for (uint32_t a = 0, b = 0;; a++, b++) {
    a = next_free_variable(old, a);
    b = next_free_variable(new, b);
    if (a == old->variables.count || b == new->variables.count)
      return a == old->variables.count && b == new->variables.count;
    if (value_number(values, old->variables.items[a].name) !=
        value_number(values, new->variables.items[b].name))
      return false;
  }
}

// NONE if it has none. What Python makes of a comprehension's first constant, nobody can see.
static uint32_t docstring_of(Values *values, const Version *version, const CodeObject *code) {
  const Object *first = code->constants->size ? code->constants->items[0] : NULL;
  bool is_def = code->header.flags & CO_OPTIMIZED && object_text(code->header.name)[0] != '<';
  bool may_have_one = !version->marks_docstrings || code->header.flags & CO_HAS_DOCSTRING;
  bool has_one = is_def && may_have_one && first && first->kind == OBJECT_STRING;
  return has_one ? value_number(values, first) : NONE;
}

// NULL if there is none.
static const char *difference_of_fields(Values *values, const Steps *old, const Steps *new) {
  const Version *version = old->code->version;
  uint32_t flags = old->object->header.flags ^ new->object->header.flags;
  if (flags & (CO_OPTIMIZED | CO_NEWLOCALS | CO_SUSPENDS))
    return "they are not the same kind of code";
  if (!have_same_parameters(values, old->code, new->code))
    return "their parameters differ";
  if (!have_same_free_variables(values, old->code, new->code))
    return "their free variables differ";
  if (docstring_of(values, version, old->object) != docstring_of(values, version, new->object))
    return "their docstrings differ";
  return NULL;
}

// ---- The instructions ----

static bool are_identical(const Steps *old, const Steps *new) {
  if (old->list.count != new->list.count)
    return false;
  for (uint32_t i = 0; i < old->list.count; i++) {
    const Step *a = step_at(old, i);
    const Step *b = step_at(new, i);
    if (a->op != b->op || !steps_have_same_operand(a, b) || a->target != b->target ||
        a->handler != b->handler || a->depth != b->depth || a->lasti != b->lasti)
      return false;
  }
  return true;
}

static bool verifies(Arena *arena, const Steps *steps) {
  Faults faults = {0};
  return verify_object(arena, steps->code->version, steps->object, &faults) && !faults.count;
}

static Comparison compare_instructions(Arena *arena, const Steps *old, const Steps *new,
                                       CodePairs *nested) {
  if (are_identical(old, new)) {
    for (uint32_t i = 0; i < old->list.count; i++)
      if (step_at(old, i)->function)
        (void)APPEND(arena, *nested,
                     (CodePair){step_at(old, i)->function, step_at(new, i)->function});
    return (Comparison){VERDICT_IDENTICAL, NULL, NONE, NONE};
  }
  Comparison comparison = paths_compare(arena, old, new, nested);
  // Only in sound code is an unchecked load a checked one, or a jump no more than a jump.
  if (comparison.verdict == VERDICT_EQUIVALENT && !(verifies(arena, old) && verifies(arena, new)))
    return different("one of them does not verify");
  return comparison;
}

Comparison compare_code(Arena *arena, Values *values, const Version *version, const CodeObject *old,
                        const CodeObject *new, CodePairs *nested) {
  Steps old_steps;
  Steps new_steps;
  if (!steps_make(arena, values, version, old, &old_steps) ||
      !steps_make(arena, values, version, new, &new_steps))
    return different("the bytecode of one of them cannot be read");
  Comparison comparison = compare_instructions(arena, &old_steps, &new_steps, nested);
  const char *field = difference_of_fields(values, &old_steps, &new_steps);
  if (field) {
    comparison.verdict = VERDICT_DIFFERENT;
    comparison.reason = field;
  }
  return comparison;
}
