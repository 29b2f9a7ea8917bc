#include "decompile/tree/tree.h"

#include <string.h>

Node *node_new(Forest *forest, NodeKind kind) {
  Node *node = NEW(forest->arena, Node, 1);
  struct Suites *suites = kind >= NODE_IF ? NEW(forest->arena, struct Suites, 1) : NULL;
  if (!arena_ok(forest->arena)) {
    forest->spare = (Node){NODE_NULL, .suites = &forest->spare_suites};
    return &forest->spare;
  }
  *node = (Node){(uint8_t)kind, .height = 1, .instr = forest->instr, .suites = suites};
  return node;
}

Node *node_add(Forest *forest, Node *node, Node *kid) {
  if (!kid || !node || !arena_ok(forest->arena))
    return node;
  if (node->kids.count == node->kids.capacity)
    node->room_before = 0; // the kids are about to move
  if (APPEND(forest->arena, node->kids, kid) && kid->height >= node->height)
    node->height = (uint16_t)(kid->height + 1);
  return node;
}

// The room in front doubles, so that a long chain can be built from its end.
Node *node_prepend(Forest *forest, Node *node, Node *kid) {
  uint32_t count = node->kids.count;
  if (!kid || !arena_ok(forest->arena))
    return node;
  if (!node->room_before) {
    Node **items = TAKE(forest->arena, Node *, 2 * (size_t)count + 1);
    if (!items)
      return node;
    for (uint32_t i = 0; i < count; i++)
      items[count + 1 + i] = node->kids.items[i];
    node->room_before = count + 1;
    node->kids.items = items + count + 1;
    node->kids.capacity = count;
  }
  node->room_before--;
  node->kids.count++;
  node->kids.capacity++;
  *--node->kids.items = kid;
  if (kid->height >= node->height)
    node->height = (uint16_t)(kid->height + 1);
  return node;
}

Node *node_of(Forest *forest, NodeKind kind, Node *first, Node *second) {
  return node_add(forest, node_add(forest, node_new(forest, kind), first), second);
}

Node *node_text(Forest *forest, NodeKind kind, const char *text, Node *first, Node *second) {
  Node *node = node_of(forest, kind, first, second);
  node->text = text;
  return node;
}

Node *node_constant(Forest *forest, const Object *object) {
  Node *node = node_new(forest, NODE_CONSTANT);
  node->object = object;
  return node;
}

void node_remove(Node *node, uint32_t index) {
  for (node->kids.count--; index < node->kids.count; index++)
    node->kids.items[index] = node->kids.items[index + 1];
}

Node *node_builtin(Forest *forest, const char *name) {
  return node_text(forest, NODE_BUILTIN, name, NULL, NULL);
}

Temporary *temporary_new(Forest *forest) {
  Temporary *temporary = NEW(forest->arena, Temporary, 1);
  return temporary ? temporary : &forest->spare_temporary;
}

static Node *node_temporary(Forest *forest, Temporary *temporary) {
  Node *node = node_new(forest, NODE_TEMPORARY);
  node->temporary = temporary;
  node->instr = NONE;
  return node;
}

Node *node_use(Forest *forest, Temporary *temporary) {
  temporary->uses++;
  return node_temporary(forest, temporary);
}

Node *node_define(Forest *forest, Temporary *temporary) {
  temporary->definitions++;
  return node_temporary(forest, temporary);
}

// Only `is` and `in` have an opposite: `not a < b` is not `a >= b`.
const char *node_opposite(const Node *condition) {
  static const char *const OPPOSITES[] = {"is", "is not", "in", "not in"};
  if (!node_is(condition, NODE_COMPARE) || condition->kids.count != 2 ||
      !node_is(kid(condition, 1), NODE_LINK))
    return NULL;
  for (size_t i = 0; i < LENGTH(OPPOSITES); i++)
    if (strcmp(kid(condition, 1)->text, OPPOSITES[i]) == 0)
      return OPPOSITES[i ^ 1];
  return NULL;
}

// Any other comparison is kept as its instruction has it, so that it compiles back the same.
bool node_is_none_jump(const Node *condition) {
  const Node *none = kid(kid(condition, 1), 0);
  return node_opposite(condition) && node_is_constant(none, OBJECT_NONE) &&
         none->instr == condition->instr;
}

static bool is_mostly_negated(const Node *condition) {
  uint32_t negated = 0;
  for (uint32_t i = 0; i < condition->kids.count; i++)
    negated += node_is(kid(condition, i), NODE_NOT);
  return 2 * negated >= condition->kids.count;
}

Node *node_negated(Forest *forest, Node *condition) {
  if (condition->kind == NODE_NOT)
    return kid(condition, 0);
  if (node_is_none_jump(condition)) {
    kid(condition, 1)->text = node_opposite(condition);
    return condition;
  }
  if ((condition->kind == NODE_AND || condition->kind == NODE_OR) && is_mostly_negated(condition)) {
    condition->kind = condition->kind == NODE_AND ? NODE_OR : NODE_AND;
    for (uint32_t i = 0; i < condition->kids.count; i++)
      condition->kids.items[i] = node_negated(forest, kid(condition, i));
    return condition;
  }
  if (condition->kind == NODE_CHOICE && node_is(kid(condition, 1), NODE_NOT) &&
      node_is(kid(condition, 2), NODE_NOT)) {
    node_set(condition, 1, kid(kid(condition, 1), 0));
    node_set(condition, 2, kid(kid(condition, 2), 0));
    return condition;
  }
  Node *negation = node_of(forest, NODE_NOT, condition, NULL);
  negation->instr = NONE;
  return negation;
}

Node *node_logical(Forest *forest, NodeKind kind, Node *left, Node *right) {
  if (right->kind == kind && (left->kind != kind || left->kids.count < right->kids.count)) {
    for (uint32_t i = left->kind == kind ? left->kids.count : 1; i-- > 0;)
      node_prepend(forest, right, left->kind == kind ? kid(left, i) : left);
    return right;
  }
  Node *node = left->kind == kind ? left : node_of(forest, kind, left, NULL);
  if (right->kind != kind)
    return node_add(forest, node, right);
  for (uint32_t i = 0; i < right->kids.count; i++)
    node_add(forest, node, kid(right, i));
  return node;
}

// `slot` stands for all the numbers that share its place.
static bool same_details(const Node *a, const Node *b) {
  return a->is_async == b->is_async && a->refuses_repeats == b->refuses_repeats &&
         a->is_bare_super == b->is_bare_super && a->slot == b->slot;
}

static bool same_within(const Node *a, const Node *b, uint32_t *budget) {
  if (!a || !b || !*budget || a->kind != b->kind || !same_details(a, b) ||
      a->kids.count != b->kids.count)
    return false;
  --*budget;
  if (a->kind == NODE_TEMPORARY)
    return a->temporary == b->temporary;
  if (a->kind == NODE_CONSTANT || a->kind == NODE_FUNCTION) {
    if (!object_same(a->object, b->object))
      return false;
  } else if (a->text != b->text && (!a->text || !b->text || strcmp(a->text, b->text) != 0)) {
    return false;
  }
  for (uint32_t i = 0; i < a->kids.count; i++)
    if (!same_within(kid(a, i), kid(b, i), budget))
      return false;
  return true;
}

bool node_same(const Node *a, const Node *b) {
  return same_within(a, b, &(uint32_t){200});
}

static bool has_passed_keys(const Node *dict) {
  for (uint32_t i = 0; node_is(dict, NODE_DICT) && i < dict->kids.count; i++)
    if (!node_is(kid(kid(dict, i), 0), NODE_CONSTANT))
      return true;
  return node_is(dict, NODE_OPERATION) && dict->op == OP_BUILD_CONST_KEY_MAP;
}

static bool has_passed_cell(const Node *cells) {
  for (uint32_t i = 0; i < kid_count(cells); i++)
    if (!node_is(kid(cells, i), NODE_CELL))
      return true;
  return !node_is(cells, NODE_TUPLE);
}

bool function_has_passed_part(const Node *function) {
  for (uint32_t i = 0; i < function->kids.count; i++) {
    const Node *value = kid(kid(function, i), 0);
    bool is_passed =
        node_is(value, NODE_TEMPORARY) || node_is_generated(value) || has_passed_keys(value);
    if (kid(function, i)->part == PART_CLOSURE ? function->kids.count > 1 && has_passed_cell(value)
                                               : is_passed)
      return true;
  }
  return false;
}

bool function_takes_statements(const Node *node) {
  if (!node_is(node, NODE_FUNCTION))
    return false;
  if (function_has_passed_part(node))
    return true;
  return object_text(node->object->code->header.name)[0] != '<';
}

bool node_mentions(const Node *node, const Temporary *temporary) {
  for (uint32_t i = 0; i < kid_count(node); i++)
    if (node_mentions(kid(node, i), temporary))
      return true;
  return node_holds(node, temporary);
}

bool node_take_keywords(Forest *forest, Node *call) {
  const Node *constant = last_kid(call);
  const Object *names = node_is_constant(constant, OBJECT_TUPLE) ? constant->object : NULL;
  if (!names || (size_t)names->size + 2 > call->kids.count)
    return false;
  for (uint32_t i = 0; i < names->size; i++)
    if (names->items[i]->kind != OBJECT_STRING)
      return false;
  call->kind = NODE_CALL;
  call->op = OP_INVALID;
  call->argument = 0;
  call->text = NULL;
  call->kids.count--;
  for (uint32_t i = 0, at = call->kids.count - names->size; i < names->size; i++, at++)
    node_set(call, at,
             node_text(forest, NODE_KEYWORD, object_text(names->items[i]), kid(call, at), NULL));
  return true;
}

// ---- Suites ----

void suite_insert(Suite *suite, Node *after, Suite *more) {
  if (!more->first)
    return;
  Node *before = after ? after->next : suite->first;
  more->first->previous = after;
  more->last->next = before;
  *(after ? &after->next : &suite->first) = more->first;
  *(before ? &before->previous : &suite->last) = more->last;
  *more = (Suite){0};
}

void suite_append(Suite *suite, Node *statement) {
  if (statement->kind != NODE_NULL) // the spare node must not be linked twice
    suite_insert(suite, suite->last, &(Suite){statement, statement});
}

Suite suite_cut(Suite *suite, Node *after, Node *end) {
  Node *first = after ? after->next : suite->first;
  if (first == end)
    return (Suite){0};
  Suite cut = {first, end ? end->previous : suite->last};
  *(after ? &after->next : &suite->first) = end;
  *(end ? &end->previous : &suite->last) = after;
  cut.first->previous = cut.last->next = NULL;
  return cut;
}

void suite_remove(Suite *suite, Node *statement) {
  suite_cut(suite, statement->previous, statement->next);
}

void suite_put_after(Suite *suite, Node *after, Node *statement) {
  if (statement->kind != NODE_NULL)
    suite_insert(suite, after, &(Suite){statement, statement});
}

void suite_put_before(Suite *suite, Node *before, Node *statement) {
  suite_put_after(suite, before ? before->previous : suite->last, statement);
}

void suite_replace(Suite *suite, Node *old, Node *statement) {
  suite_put_before(suite, old, statement);
  suite_remove(suite, old);
}

// A long chain of elifs must not take a frame for each.
void suite_visit(Suite *suite, StatementVisitor *visitor, void *context) {
  for (Node *statement = suite->first, *next; statement; statement = next) {
    next = statement->next;
    visitor(context, suite, statement);
    if (!statement->suites || node_is_definition(statement))
      continue;
    suite_visit(&statement->suites->body, visitor, context);
    suite_visit(&statement->suites->handlers, visitor, context);
    if (next) {
      suite_visit(&statement->suites->otherwise, visitor, context);
    } else {
      suite = &statement->suites->otherwise;
      next = suite->first;
    }
  }
}
