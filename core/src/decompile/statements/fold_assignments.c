// Finds the assignments that the compiler takes apart: chained, augmented, unpacking and parallel.
#include "decompile/statements/fold.h"

#include "decompile/tree/build.h"

enum { MAX_PARALLEL = 32, MAX_TARGETS = 300 };

static bool is_used_once(const Node *node) {
  return node_is(node, NODE_TEMPORARY) && node->temporary->uses == 1 &&
         node->temporary->definitions == 1;
}

static bool is_plain_local(const FlowGraph *flow, const Node *node) {
  return node_is(node, NODE_VARIABLE) && node->slot < flow->code->variables.count &&
         flow->code->variables.items[node->slot].kind & VARIABLE_LOCAL &&
         !(flow->code->variables.items[node->slot].kind & VARIABLE_CELL);
}

static void forget_uses(const Node *node) {
  if (node->kind == NODE_TEMPORARY)
    node->temporary->uses--;
  for (uint32_t i = 0; i < node->kids.count; i++)
    forget_uses(kid(node, i));
}

// Any function but a lambda needs a def, and so a statement of its own.
static bool needs_def(const Node *value) {
  return node_is(value, NODE_FUNCTION) &&
         !object_is_text(value->object->code->header.name, "<lambda>");
}

static bool has_no_effect(const Node *value) {
  for (uint32_t i = 0; i < value->kids.count; i++)
    if (!has_no_effect(kid(value, i)))
      return false;
  return node_is_inert(value) || value->kind == NODE_LIST || value->kind == NODE_TUPLE;
}

bool drop_unused(Node *statement) {
  const Node *first = statement->kind == NODE_ASSIGN ? kid(statement, 1) : NULL;
  if (!node_is(first, NODE_TEMPORARY) || first->temporary->uses ||
      node_is(kid(statement, 0), NODE_IN_PLACE) || needs_def(kid(statement, 0)))
    return false;
  first->temporary->definitions--;
  node_remove(statement, 1);
  if (statement->kids.count == 1)
    statement->kind = NODE_EXPRESSION;
  return true;
}

bool fold_idle(Suite *suite) {
  Node *statement = suite->last;
  if (statement->kind != NODE_EXPRESSION || !has_no_effect(kid(statement, 0)))
    return false;
  forget_uses(kid(statement, 0));
  suite_remove(suite, statement);
  return true;
}

static bool has_inert_operands(const Node *place) {
  for (uint32_t i = 0; i < place->kids.count; i++)
    if (!node_is_inert(kid(place, i)) &&
        !(node_is(kid(place, i), NODE_SLICE) && has_inert_operands(kid(place, i))))
      return false;
  return true;
}

// x.a = x.a += v  becomes  x.a += v
static bool augment(Suite *suite) {
  Node *statement = suite->last, *target = sole_target(statement), *value = kid(statement, 0);
  if (!target || target->kind == NODE_TEMPORARY || !node_is(value, NODE_IN_PLACE) ||
      !has_inert_operands(target))
    return false;
  forget_uses(target);
  statement->kind = NODE_AUGMENT;
  statement->text = value->text;
  statement->kids = value->kids;
  return true;
}

// t = v; x = t  becomes  t = x = v, where t has more uses.
static bool chain(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *previous = statement->previous, *value = kid(statement, 0);
  const Node *target = sole_target(statement);
  if (!target || target->kind == NODE_TEMPORARY || !node_is(value, NODE_TEMPORARY) ||
      !node_is(previous, NODE_ASSIGN) || !node_holds(kid(previous, 1), value->temporary) ||
      value->temporary->definitions != 1)
    return false;
  NodeKind kind = kid(previous, 0)->kind;
  bool is_last_use = value->temporary->uses == 1;
  if (kind == NODE_INCOMING || kind == NODE_IN_PLACE || needs_def(kid(previous, 0)) ||
      (is_last_use && previous->kids.count == 2) || node_mentions(target, value->temporary))
    return false;
  value->temporary->uses--;
  node_add(&flow->forest, previous, kid(statement, 1));
  suite_remove(suite, statement);
  return true;
}

// A constant has no temporary, so its copies are known by the instruction that loaded it.
static bool chain_constant(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *previous = statement->previous, *target = sole_target(statement);
  if (!target || target->kind == NODE_TEMPORARY || !node_is(previous, NODE_ASSIGN) ||
      node_is(kid(previous, 1), NODE_TEMPORARY) ||
      !is_same_constant(kid(previous, 0), kid(statement, 0)))
    return false;
  node_add(&flow->forest, previous, target);
  suite_remove(suite, statement);
  return true;
}

// Its place in a pattern, if all that is assigned after it is a temporary. `*passed` is set by
// anything else, going backwards.
static Node **find_pending(Node *pattern, const Temporary *wanted, bool *passed, uint32_t *budget) {
  for (uint32_t i = pattern->kids.count; i-- > 0 && !*passed && *budget; --*budget) {
    Node **place = &pattern->kids.items[i];
    if (node_holds(*place, wanted))
      return place;
    if ((*place)->kind == NODE_TUPLE || (*place)->kind == NODE_STAR) {
      Node **found = (*place)->kind == NODE_STAR && node_holds(kid(*place, 0), wanted)
                         ? (*place)->kids.items
                         : find_pending(*place, wanted, passed, budget);
      if (found)
        return found;
      *passed |= (*place)->kind == NODE_TUPLE; // unpacking it can raise
    } else {
      *passed |= (*place)->kind != NODE_TEMPORARY;
    }
    if (!*budget)
      break;
  }
  return NULL;
}

// From 3.13 the first store of `_, _ = v` only drops its value.
static void repeat_target(FlowGraph *flow, Node *pattern, const Node *target) {
  for (uint32_t i = pattern->kids.count; i-- > 0;) {
    if (kid(pattern, i)->kind == NODE_TUPLE)
      repeat_target(flow, kid(pattern, i), target);
    bool is_it = kid(pattern, i) == target ||
                 (kid(pattern, i)->kind == NODE_STAR && kid(kid(pattern, i), 0) == target);
    while (is_it && i-- > 0) {
      Node *dropped =
          kid(pattern, i)->kind == NODE_STAR ? kid(kid(pattern, i), 0) : kid(pattern, i);
      if (dropped->kind != NODE_TEMPORARY || dropped->temporary->uses)
        return;
      *dropped = *build_again(&flow->forest, target);
    }
    if (is_it)
      return;
  }
}

// t1, t2 = v; x = t1  becomes  x, t2 = v
static bool fill_pattern(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *previous = statement->previous, *target = sole_target(statement);
  if (!target || !is_used_once(kid(statement, 0)) || !node_is(previous, NODE_ASSIGN) ||
      !node_is(last_kid(previous), NODE_TUPLE) ||
      previous->height + target->height > MAX_PARALLEL * 4)
    return false;
  // A later value of the pattern is not assigned yet where this target is evaluated.
  bool is_simple =
      node_is_name(target) || target->kind == NODE_TUPLE || target->kind == NODE_TEMPORARY;
  for (uint32_t i = 0; !is_simple && i < last_kid(previous)->kids.count && i < MAX_TARGETS; i++)
    if (node_is(kid(last_kid(previous), i), NODE_TEMPORARY) &&
        node_mentions(target, kid(last_kid(previous), i)->temporary))
      return false;
  Node **place = find_pending(last_kid(previous), kid(statement, 0)->temporary, &(bool){false},
                              &(uint32_t){MAX_TARGETS});
  if (!place)
    return false;
  *place = target;
  if (version_has(flow->code->version, OP_STORE_FAST_STORE_FAST) && is_plain_local(flow, target) &&
      !node_is_generated(target) && last_kid(previous)->kids.count < MAX_TARGETS)
    repeat_target(flow, last_kid(previous), target);
  previous->height = (uint16_t)(previous->height + (target->kind == NODE_TUPLE));
  suite_remove(suite, statement);
  return true;
}

static bool is_movable(const Node *value) {
  return value->kind != NODE_INCOMING && value->kind != NODE_IN_PLACE && !needs_def(value) &&
         !operation_takes_statements(value);
}

// t1 = a; t2 = b; x = t1; y = t2  becomes  x, y = a, b.
static bool parallel(FlowGraph *flow, Suite *suite) {
  Node *stores[MAX_PARALLEL];
  uint32_t count = 0;
  Node *statement = suite->last;
  const Temporary *last_value =
      is_used_once(kid(statement, 0)) ? kid(statement, 0)->temporary : NULL;
  for (; count < MAX_PARALLEL && sole_target(statement) &&
         temporary_assigned(statement) != last_value && node_is_inert(kid(statement, 0));
       statement = statement->previous)
    stores[count++] = statement;
  if (count < 2 || !last_value)
    return false;
  Node *values[MAX_PARALLEL];
  for (uint32_t i = 0, before = NONE; i < count; i++) {
    values[i] = kid(stores[i], 0);
    uint32_t evaluated =
        values[i]->kind == NODE_TEMPORARY && statement ? statement->instr : values[i]->instr;
    if (evaluated > before)
      return false;
    before = evaluated;
    if (values[i]->kind != NODE_TEMPORARY)
      continue;
    if (!is_used_once(values[i]) || temporary_assigned(statement) != values[i]->temporary ||
        !is_movable(kid(statement, 0)))
      return false;
    values[i] = kid(statement, 0);
    statement = statement->previous;
  }
  Node *right = node_new(&flow->forest, NODE_TUPLE), *left = node_new(&flow->forest, NODE_TUPLE);
  for (uint32_t i = count; i-- > 0;) {
    node_add(&flow->forest, right, values[i]);
    node_add(&flow->forest, left, kid(stores[i], 1));
  }
  suite_cut(suite, statement, NULL);
  Node *merged = node_of(&flow->forest, NODE_ASSIGN, right, left);
  merged->is_parallel = true;
  suite_append(suite, merged);
  return true;
}

// Whether a statement gives values only to locals, none of which is `other`.
static bool assigns_other_locals(const Node *statement, const Node *other) {
  const Node *target = sole_target(statement);
  if (!node_is(target, NODE_TUPLE) || !statement->is_parallel)
    return node_is(target, NODE_VARIABLE) && target->slot != other->slot &&
           is_movable(kid(statement, 0));
  for (uint32_t i = 0; i < target->kids.count; i++)
    if (!node_is(kid(target, i), NODE_VARIABLE) || kid(target, i)->slot == other->slot)
      return false;
  return target->kids.count < MAX_PARALLEL;
}

static const Node *first_value(const Node *assignment) {
  return assignment->is_parallel ? kid(kid(assignment, 0), 0) : kid(assignment, 0);
}

// Whether it is a constant that was on the stack before the other's instruction ran.
static bool is_constant_before(const Node *value, const Node *other) {
  return value->kind == NODE_CONSTANT && other && other->instr != NONE &&
         value->instr < other->instr;
}

static Node *prepended(FlowGraph *flow, Node *first, Node *rest, bool is_tuple) {
  Node *tuple = node_of(&flow->forest, NODE_TUPLE, first, is_tuple ? NULL : rest);
  for (uint32_t i = 0; is_tuple && i < rest->kids.count; i++)
    node_add(&flow->forest, tuple, kid(rest, i));
  return tuple;
}

// Locals are stored from the top of the stack down: t = a; y = b; x = t  becomes  x, y = a, b.
// Only the order in which their old values are freed can tell the two apart, and the compiler
// turns the one into the other itself.
static bool reversed(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *middle = statement->previous, *target = sole_target(statement);
  Node *value = kid(statement, 0);
  if (!node_is(target, NODE_VARIABLE) || !middle || !assigns_other_locals(middle, target))
    return false;
  Node *first = middle->previous;
  bool takes_first = is_used_once(value) && temporary_assigned(first) == value->temporary &&
                     is_movable(kid(first, 0));
  if (!takes_first && !is_constant_before(value, first_value(middle)))
    return false;
  Node *merged = node_of(
      &flow->forest, NODE_ASSIGN,
      prepended(flow, takes_first ? kid(first, 0) : value, kid(middle, 0), middle->is_parallel),
      prepended(flow, target, kid(middle, 1), middle->is_parallel));
  merged->is_parallel = true;
  suite_cut(suite, takes_first ? first->previous : first, NULL);
  suite_append(suite, merged);
  return true;
}

// x = a; y = 0  becomes  x, y = a, 0, where the constant was loaded between a and its store.
static bool trailing_constant(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *previous = statement->previous, *target = sole_target(statement);
  Node *value = kid(statement, 0);
  if (!target || target->kind == NODE_TEMPORARY || !sole_target(previous) ||
      temporary_assigned(previous) || !is_movable(kid(previous, 0)) ||
      !is_constant_before(value, previous) || is_constant_before(value, first_value(previous)) ||
      is_same_constant(value, kid(previous, 0)))
    return false;
  const Node *pending = previous->previous;
  if (temporary_assigned(pending) && is_constant_before(value, pending))
    return false;
  for (uint32_t i = 0; i < 2 && !previous->is_parallel; i++)
    node_set(previous, i, node_of(&flow->forest, NODE_TUPLE, kid(previous, i), NULL));
  node_add(&flow->forest, kid(previous, 0), value);
  node_add(&flow->forest, kid(previous, 1), target);
  previous->is_parallel = true;
  suite_remove(suite, statement);
  return true;
}

// t = x; flag = False  becomes  flag = False; t = x, so that t can be folded. A prologue ends so.
// Only a handler could tell the two apart.
static bool hoist_constant(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *target = sole_target(statement), *after = statement->previous;
  if (!is_plain_local(flow, target) || strncmp(target->text, "__", 2) != 0 ||
      !node_is(kid(statement, 0), NODE_CONSTANT) || region_at(flow, statement->instr))
    return false;
  for (uint32_t passed = 0;
       passed < MAX_PARALLEL && temporary_assigned(after) && is_plain_local(flow, kid(after, 0)) &&
       kid(after, 0)->slot != target->slot;
       passed++)
    after = after->previous;
  if (after == statement->previous)
    return false;
  Suite moved = suite_cut(suite, statement->previous, NULL);
  suite_insert(suite, after, &moved);
  return true;
}

// Where ways meet with a value that is then dropped, they may yet become `a and b` or the like.
static bool is_merged(const Node *target) {
  return node_is(target, NODE_TEMPORARY) && target->temporary->definitions > 1;
}

bool fold_assignment(FlowGraph *flow, Suite *suite) {
  return suite->last->kind == NODE_ASSIGN &&
         ((!is_merged(kid(suite->last, 1)) && drop_unused(suite->last)) || augment(suite) ||
          fill_pattern(flow, suite) || chain(flow, suite) || chain_constant(flow, suite) ||
          parallel(flow, suite) || reversed(flow, suite) || trailing_constant(flow, suite) ||
          hoist_constant(flow, suite));
}
