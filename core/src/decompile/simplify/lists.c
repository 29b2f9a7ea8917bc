// TorchDynamo moves a frame's values about in lists. While no other code can see such a list, this
// does to its items what the statements would do to it, and builds it only when it escapes.
//
//   t = [a, b]                      t1 = a; t2 = b
//   t[0:0] = [f()]      becomes     t3 = f()
//   return g(*t)                    return g(t3, t1, t2)
#include "decompile/simplify/sequences.h"

typedef struct {
  Lists lists;
  Suite *suite;
  Node *statement; // what a list that escapes is built before
  bool is_mentioned;
} Walk;

// ---- Escapes ----

static Node *node_of_item(Walk *walk, Item item);

static void build(Walk *walk, Sequence *sequence) {
  Simplifier *simplifier = walk->lists.simplifier;
  if (sequence->built || !sequence_remember(&walk->lists, sequence))
    return;
  simplifier->forest.instr = walk->statement->instr;
  Node *display = node_new(&simplifier->forest, sequence->kind);
  for (uint32_t i = 0; i < sequence->count; i++)
    node_add(&simplifier->forest, display, node_of_item(walk, sequence->items[i]));
  sequence->built = temporary_new(&simplifier->forest);
  sequence->built->stem = sequence->stem;
  assign_before(simplifier, walk->suite, walk->statement,
                node_define(&simplifier->forest, sequence->built), display);
}

static Node *node_of_item(Walk *walk, Item item) {
  Forest *forest = &walk->lists.simplifier->forest;
  if (!item.sequence)
    return stable_copy(walk->lists.simplifier, item.value);
  build(walk, item.sequence);
  return item.sequence->built ? node_use(forest, item.sequence->built) : &forest->spare;
}

static void build_mentioned(void *context, const Mention *mention) {
  Walk *walk = context;
  Sequence *sequence = sequence_named(&walk->lists, *mention->place);
  if (sequence)
    *mention->place = node_of_item(walk, (Item){.sequence = sequence});
}

static const Sequence *spread_in(Walk *walk, const Node *node, const Node *star) {
  bool takes_items = node->kind == NODE_CALL || node->kind == NODE_LIST || node->kind == NODE_TUPLE;
  Item item;
  if (!takes_items || !node_is(star, NODE_STAR) || !item_named(&walk->lists, kid(star, 0), &item))
    return NULL;
  return item.sequence && !item.sequence->built ? item.sequence : NULL;
}

// It runs twice, so that all that escapes is built before any item is read in advance.
static void replace_reads(Walk *walk, Node *node, uint32_t count, bool changes_tree) {
  Node rebuilt = {0};
  Arena *arena = walk->lists.simplifier->arena;
  for (uint32_t i = 0; i < node->kids.count; i++) {
    Node *child = kid(node, i);
    const Sequence *spread = i < count ? spread_in(walk, node, child) : NULL;
    Item item;
    if (spread) {
      for (uint32_t nth = 0; nth < spread->count; nth++)
        (void)APPEND(arena, rebuilt.kids, node_of_item(walk, spread->items[nth]));
      continue;
    }
    if (i < count && item_named(&walk->lists, child, &item))
      child = node_of_item(walk, item);
    else if (i < count)
      replace_reads(walk, child, child->kids.count, changes_tree);
    (void)APPEND(arena, rebuilt.kids, child);
  }
  if (changes_tree && arena_ok(arena)) {
    forget_kids(node);
    node->kids = rebuilt.kids;
  }
}

static void mark_found(void *context, const Mention *mention) {
  Walk *walk = context;
  walk->is_mentioned |= sequence_named(&walk->lists, *mention->place) != NULL;
}

static void let_escape(Walk *walk) {
  Simplifier *simplifier = walk->lists.simplifier;
  Node *statement = walk->statement;
  walk->is_mentioned = false;
  mentions_visit(simplifier, statement, mark_found, walk);
  if (!walk->is_mentioned)
    return;
  bool reads_once = statement->kind == NODE_EXPRESSION || statement->kind == NODE_RETURN ||
                    statement->kind == NODE_IF || statement->kind == NODE_ASSIGN;
  for (uint32_t i = 1; statement->kind == NODE_ASSIGN && i < statement->kids.count; i++)
    mentions_visit(simplifier, kid(statement, i), build_mentioned, walk);
  if (reads_once) {
    replace_reads(walk, statement, 1, false);
    replace_reads(walk, statement, 1, true);
  }
  mentions_visit(simplifier, statement, build_mentioned, walk);
}

// ---- Statements about lists ----

static void dissolve_statement(Walk *walk, Suite *suite, Node *statement);

static bool can_hold_sequence(Walk *walk, const Node *target) {
  Simplifier *simplifier = walk->lists.simplifier;
  const Name *name = name_if_generated(simplifier, target);
  return name && (name->is_scoped || name_number(simplifier, target) >= walk->lists.first_fresh);
}

// What the statement evaluates first, if it is of a form that may be about a list. Otherwise NULL.
static Node **operand_of(Walk *walk, Node *statement) {
  Simplifier *simplifier = walk->lists.simplifier;
  const Node *target = sole_target(statement);
  Node *call = kid(statement, 0);
  Item item;
  if (can_hold_sequence(walk, target)) {
    bool is_worthwhile = name_if_generated(simplifier, target)->is_taken_apart ||
                         name_number(simplifier, target) >= walk->lists.first_fresh ||
                         node_is(kid(statement, 0), NODE_SUBSCRIPT) ||
                         is_effectless(simplifier, kid(statement, 0));
    return is_worthwhile ? &statement->kids.items[0] : NULL;
  }
  if (node_is(target, NODE_SUBSCRIPT) && item_named(&walk->lists, kid(target, 0), &item))
    return &statement->kids.items[0];
  if (statement->kind == NODE_ADD && statement->kids.count == 2 &&
      sequence_named(&walk->lists, kid(statement, 0)))
    return node_is(kid(statement, 1), NODE_STAR) ? &kid(statement, 1)->kids.items[0]
                                                 : &statement->kids.items[1];
  if (statement->kind == NODE_EXPRESSION && node_is(call, NODE_CALL) && call->kids.count == 2 &&
      node_is(kid(call, 0), NODE_ATTRIBUTE) && sequence_named(&walk->lists, kid(kid(call, 0), 0)))
    return &call->kids.items[1];
  return NULL;
}

// Evaluates it in a statement of its own, to a temporary that nothing else will change.
static void hoist(Walk *walk, Suite *suite, Node *statement, Node **place) {
  Simplifier *simplifier = walk->lists.simplifier;
  Forest *forest = &simplifier->forest;
  if (node_is(*place, NODE_CONSTANT))
    return;
  Temporary *holder = temporary_new(forest);
  Node *store = assign_before(simplifier, suite, statement, node_define(forest, holder), *place);
  *place = node_use(forest, holder);
  if (arena_ok(simplifier->arena))
    dissolve_statement(walk, suite, store);
}

static bool has_star(const Node *display) {
  for (uint32_t i = 0; i < display->kids.count; i++)
    if (node_is(kid(display, i), NODE_STAR))
      return true;
  return false;
}

static void hoist_operands(Walk *walk, Suite *suite, Node *statement) {
  Node **operand = operand_of(walk, statement);
  if (!operand || node_is(*operand, NODE_STAR) || node_is(*operand, NODE_KEYWORD) ||
      node_is(*operand, NODE_DOUBLE_STAR))
    return;
  if (!can_hold_sequence(walk, sole_target(statement))) {
    hoist(walk, suite, statement, operand);
    return;
  }
  Node *display = *operand;
  while (display && display->kind == NODE_SUBSCRIPT && is_constant_key(kid(display, 1)))
    display = kid(display, 0);
  if (display && (display->kind == NODE_LIST || display->kind == NODE_TUPLE) && !has_star(display))
    for (uint32_t i = 0; i < display->kids.count; i++)
      hoist(walk, suite, statement, &display->kids.items[i]);
}

// True if nothing is left for the statement to do.
static bool perform(Walk *walk, Node *statement) {
  Lists *lists = &walk->lists;
  const Node *target = sole_target(statement);
  const Node *first = kid(statement, 0);
  Item item;
  if (statement->kind == NODE_EXPRESSION && item_named(lists, first, &item))
    return true;
  if (statement->kind == NODE_DELETE)
    return statement->kids.count == 1 && sequence_store(lists, first, NULL);
  Node **operand = operand_of(walk, statement);
  if (!operand || !item_of(lists, *operand, &item))
    return false;
  if (can_hold_sequence(walk, target)) {
    if (item.sequence)
      return sequence_bind(lists, target, item.sequence);
    *operand = stable_copy(lists->simplifier, item.value);
    return false;
  }
  if (target)
    return sequence_store(lists, target, &item);
  if (statement->kind == NODE_ADD)
    return sequence_add(lists, first, item, node_is(kid(statement, 1), NODE_STAR));
  const Node *method = kid(first, 0);
  bool extends = strcmp(method->text, "extend") == 0;
  return (extends || strcmp(method->text, "append") == 0) &&
         sequence_add(lists, kid(method, 0), item, extends);
}

static void dissolve_statement(Walk *walk, Suite *suite, Node *statement) {
  hoist_operands(walk, suite, statement);
  if (perform(walk, statement)) {
    suite_remove(suite, statement);
    return;
  }
  walk->suite = suite;
  walk->statement = statement;
  let_escape(walk);
}

// ---- Control flow ----

static bool never_falls_through(const Suite *suite) {
  return node_is(suite->last, NODE_RETURN) || node_is(suite->last, NODE_RAISE);
}

static void dissolve_in(Walk *walk, Suite *suite);

// A branch that leaves the function can go on with the lists as they are. For any other suite,
// those that it mentions are built first.
static void dissolve_compound(Walk *walk, Suite *suite, Node *statement) {
  walk->suite = suite;
  walk->statement = statement;
  for (unsigned nth = 0; suite_of(statement, nth); nth++) {
    const Suite *inner = suite_of(statement, nth);
    if (statement->kind == NODE_IF && never_falls_through(inner))
      continue;
    for (Node *each = inner->first; each; each = each->next)
      mentions_visit_all(walk->lists.simplifier, each, build_mentioned, walk);
  }
  let_escape(walk);
  for (unsigned nth = 0; suite_of(statement, nth); nth++) {
    uint32_t changes = walk->lists.changes.count;
    dissolve_in(walk, suite_of(statement, nth));
    sequences_undo(&walk->lists, changes);
  }
}

static void dissolve_in(Walk *walk, Suite *suite) {
  for (Node *statement = suite->first; statement && arena_ok(walk->lists.simplifier->arena);) {
    Node *next = statement->next;
    if (statement->suites)
      dissolve_compound(walk, suite, statement);
    else
      dissolve_statement(walk, suite, statement);
    statement = next;
  }
}

void dissolve_lists(Simplifier *simplifier) {
  Walk walk = {.lists = {simplifier, simplifier->names.count}};
  dissolve_in(&walk, &simplifier->body->statements);
}
