// Up to 3.13 the compiler turns `not a in b` into `a not in b`. Where the code has the first, its
// source had the `not` further out: `not a in b and not c` is `not (a in b or c)`.
#include "decompile/spelling/spelling.h"

static bool is_logical(const Node *node) {
  return node_is(node, NODE_AND) || node_is(node, NODE_OR);
}

// Whether such a comparison stands under an odd number of `not`s, of which `is_odd` are outside.
static bool has_negated(const Node *condition, bool is_odd) {
  if (node_is(condition, NODE_NOT) && !is_odd && node_opposite(kid(condition, 0)))
    return true;
  if (node_is(condition, NODE_NOT))
    return has_negated(kid(condition, 0), !is_odd);
  for (uint32_t i = 0; is_logical(condition) && i < condition->kids.count; i++)
    if (has_negated(kid(condition, i), is_odd))
      return true;
  return is_odd && node_opposite(condition) && !node_is_none_jump(condition);
}

static Node *with_not(Forest *forest, Node *condition) {
  forest->instr = NONE;
  return node_of(forest, NODE_NOT, condition, NULL);
}

// The condition, or with `negates` its opposite.
static Node *arranged(Program *program, Node *condition, bool negates) {
  for (; node_is(condition, NODE_NOT); condition = kid(condition, 0))
    negates = !negates;
  if (is_logical(condition)) {
    uint32_t awkward = 0, negated = 0;
    for (uint32_t i = 0; i < condition->kids.count; i++) {
      awkward += has_negated(kid(condition, i), negates) && !is_logical(kid(condition, i));
      negated += node_is(kid(condition, i), NODE_NOT) != negates;
    }
    bool is_outside = awkward || (negates && 2 * negated > condition->kids.count);
    bool flips = negates != is_outside;
    if (flips)
      condition->kind = condition->kind == NODE_AND ? NODE_OR : NODE_AND;
    for (uint32_t i = 0; i < condition->kids.count; i++)
      node_set(condition, i, arranged(program, kid(condition, i), flips));
    return is_outside ? with_not(&program->forest, condition) : condition;
  }
  if (negates && node_opposite(condition) &&
      (node_is_none_jump(condition) || program->options->version->folds_negations ||
       strstr(kid(condition, 1)->text, "not"))) {
    kid(condition, 1)->text = node_opposite(condition);
    return condition;
  }
  return negates ? with_not(&program->forest, condition) : condition;
}

void spell_condition(Program *program, Node *holder) {
  uint32_t index = holder->kind == NODE_CASE;
  Node *condition = kid(holder, index);
  if (condition && has_negated(condition, false))
    node_set(holder, index, arranged(program, condition, false));
}
