// Folds temporaries into the expressions that use them. `t = value` goes into the next statement if
// t is used only there, and nothing but inert things is evaluated before it. So the order of
// evaluation never changes.
#include "decompile/statements/fold.h"

#include "decompile/tree/identifiers.h"

// Python's parser gives up at 200 brackets.
enum { MAX_HEIGHT = 120, MAX_SEARCH = 400, REFOLDED = 6 };

typedef struct {
  const Temporary *wanted;
  Node **slot;  // where it is, once found
  Node *parent; // of that
  uint32_t depth, budget;
  const Node *constant; // a copy of this is wanted, and no temporary
} Search;

// How many kids are evaluated for certain, and exactly once.
static uint32_t certain_kids(const Node *node) {
  bool has_more = node->kind == NODE_AND || node->kind == NODE_OR || node->kind == NODE_CHOICE ||
                  node->kind == NODE_FOR_CLAUSE || node->kind == NODE_NAMED ||
                  node->kind == NODE_FOR || node->kind == NODE_WITH || node->kind == NODE_FITS;
  if (has_more)
    return node->kids.count > 0;
  return node->kind == NODE_COMPARE && node->kids.count > 2 ? 2 : node->kids.count;
}

// Whether going on past the node, once its kids are evaluated, is still free of effects.
static bool is_passive(const Node *node, const Node *parent) {
  if (node->kind == NODE_STAR || node->kind == NODE_DOUBLE_STAR)
    return parent->kind == NODE_CALL;
  return node_is_inert(node) || node->kind == NODE_KEYWORD || node->kind == NODE_PART ||
         node->kind == NODE_PAIR || node->kind == NODE_SLICE || node->kind == NODE_TUPLE ||
         node->kind == NODE_FUNCTION;
}

// False once it has been found, or something with an effect has come first.
static bool search_kids(Search *search, Node *node, uint32_t depth) {
  for (uint32_t i = 0; i < certain_kids(node); i++) {
    Node *child = kid(node, i);
    bool is_target = node->kind == NODE_ASSIGN && i > 0;
    if (!search->budget-- ||
        (is_target && child->kind != NODE_ATTRIBUTE && child->kind != NODE_SUBSCRIPT))
      return false;
    if (node_holds(child, search->wanted) || is_same_constant(child, search->constant)) {
      *search = (Search){search->wanted, &node->kids.items[i], node, depth};
      return false;
    }
    if (!search_kids(search, child, depth + 1) || !is_passive(child, node))
      return false;
  }
  return true;
}

// ---- What may go where ----

// A def or class must be the whole statement, but for its decorators, and give its own name.
static bool is_definition_of(const Node *statement, const Search *search, const Node *function) {
  const Node *target = sole_target(statement);
  if (!node_is_name(target) ||
      !defines_name(object_text(function->object->code->header.name), target->text))
    return false;
  for (const Node *value = kid(statement, 0); !node_holds(value, search->wanted);
       value = kid(value, 1))
    if (!node_is(value, NODE_CALL) || value->kids.count != 2 || function_has_passed_part(function))
      return false;
  return true;
}

static bool has_only_cells_and_constants(const Node *node) {
  for (uint32_t i = 0; i < node->kids.count; i++)
    if (!has_only_cells_and_constants(kid(node, i)))
      return false;
  return node->kind == NODE_CELL || node->kind == NODE_CONSTANT || node->kind == NODE_TUPLE ||
         node->kind == NODE_PART || node->kind == NODE_FUNCTION;
}

// One that is made without evaluating anything can be given a def before any statement.
static bool may_move_function(const Node *function, const Node *statement, const Search *search) {
  if (search->parent->kind == NODE_PART)
    return search->parent->part == PART_ANNOTATE;
  return !function_takes_statements(function) || search->parent->kind == NODE_OPERATION ||
         has_only_cells_and_constants(function) || is_definition_of(statement, search, function);
}

static bool may_move(const Node *value, const Node *statement, const Search *search) {
  switch (value->kind) {
  case NODE_INCOMING:
    return search->parent == statement && sole_target(statement) &&
           search->slot == statement->kids.items;
  case NODE_IN_PLACE:
    return search->parent == statement && node_same(sole_target(statement), kid(value, 0));
  case NODE_FUNCTION:
    return may_move_function(value, statement, search);
  case NODE_OPERATION:
    return !operation_takes_statements(value) && search->depth + value->height <= MAX_HEIGHT;
  default:
    return search->depth + value->height <= MAX_HEIGHT;
  }
}

// `t = x = value` goes in as (x := value).
static Node *movable_value(FlowGraph *flow, const Node *assignment) {
  Node *value = kid(assignment, 0);
  if (assignment->kids.count == 2)
    return value;
  bool is_plain = value->kind != NODE_INCOMING && value->kind != NODE_IN_PLACE;
  if (assignment->kids.count != 3 || !node_is_name(kid(assignment, 2)) || !is_plain)
    return NULL;
  return node_of(&flow->forest, NODE_NAMED, value, kid(assignment, 2));
}

// The value after a name, in the tuple or dict of a function's annotations.
static bool is_annotation(const Search *search) {
  const Node *parent = search->parent;
  return (parent->kind == NODE_TUPLE || parent->kind == NODE_PAIR) &&
         search->slot != parent->kids.items && node_is_constant(search->slot[-1], OBJECT_STRING);
}

static bool absorb_previous(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *previous = statement->previous;
  const Node *target = node_is(previous, NODE_ASSIGN) ? kid(previous, 1) : NULL;
  bool is_unpacked = node_is(sole_target(previous), NODE_TUPLE) && kid_count(target) == 1;
  if (is_unpacked)
    target = kid(target, 0);
  if (!node_is(target, NODE_TEMPORARY) || target->temporary->uses != 1 ||
      target->temporary->definitions != 1)
    return false;
  Search search = {target->temporary, .budget = MAX_SEARCH};
  search_kids(&search, statement, 1);
  bool is_container = statement->kind == NODE_ADD && search.slot == statement->kids.items;
  Node *value = search.slot && !is_container ? movable_value(flow, previous) : NULL;
  if (value && is_unpacked)
    value = is_annotation(&search) ? node_of(&flow->forest, NODE_ONLY_ITEM, value, NULL) : NULL;
  if (!value || !may_move(value, statement, &search))
    return false;
  *search.slot = value;
  if (statement->height < search.depth + previous->height)
    statement->height = (uint16_t)(search.depth + previous->height - 1);
  if (statement->kind == NODE_ASSIGN && kid(statement, 0)->height < statement->height - 1)
    kid(statement, 0)->height = (uint16_t)(statement->height - 1);
  suite_remove(suite, previous);
  return true;
}

// x = 0; f(0)  becomes  f(x := 0), where the constant was copied.
static bool absorb_constant(FlowGraph *flow, Suite *suite) {
  Node *statement = suite->last, *previous = statement->previous, *constant = kid(previous, 0);
  if (!node_is_name(sole_target(previous)) || constant->kind != NODE_CONSTANT ||
      constant->instr == NONE || constant->instr + 1 == previous->instr)
    return false;
  Search search = {.budget = MAX_SEARCH, .constant = constant};
  search_kids(&search, statement, 1);
  bool is_chained = statement->kind == NODE_ASSIGN && search.parent == statement &&
                    !temporary_assigned(statement);
  if (!search.slot || is_chained)
    return false;
  *search.slot = node_of(&flow->forest, NODE_NAMED, constant, sole_target(previous));
  suite_remove(suite, previous);
  return true;
}

// ---- Containers ----

static bool is_hidden(const Node *target, const Node *hides) {
  for (uint32_t i = 0; i < target->kids.count; i++)
    if ((target->kind == NODE_TUPLE || target->kind == NODE_STAR) &&
        !is_hidden(kid(target, i), hides))
      return false;
  if (target->kind != NODE_VARIABLE)
    return !node_is_name(target) && (target->kind != NODE_TEMPORARY || !target->temporary->uses);
  for (; node_is(hides, NODE_HIDE); hides = hides->previous)
    if (hides->slot == target->slot)
      return true;
  return false;
}

// t = []; for ...: t.append(x)  becomes  t = [x for ...], if the loop's variables were hidden.
static bool make_comprehension(FlowGraph *flow, Suite *suite, Node *display) {
  Node *add = suite->last, *assignment = add->previous;
  for (uint32_t i = 1; i < add->kids.count && !flow->is_comprehension; i++)
    if (node_is(kid(add, i), NODE_FOR_CLAUSE) &&
        !is_hidden(kid(kid(add, i), 1), assignment->previous))
      return false;
  if (display->kids.count || !node_is(kid(add, 1), NODE_FOR_CLAUSE) || add->refuses_repeats)
    return false;
  while (node_is(assignment->previous, NODE_HIDE))
    suite_remove(suite, assignment->previous);
  display->makes = display->kind;
  display->kind = NODE_COMPREHENSION;
  for (uint32_t i = 1; i < add->kids.count; i++)
    node_add(&flow->forest, display, kid(add, i));
  return true;
}

static bool extend_display(FlowGraph *flow, Suite *suite) {
  Node *add = suite->last, *assignment = add->previous;
  Temporary *container = temporary_assigned(assignment);
  Node *display = kid(assignment, 0);
  if (!container || !node_holds(kid(add, 0), container) || display->kind != add->makes ||
      add->height > MAX_HEIGHT)
    return false;
  if (add->kids.count > 2 && !make_comprehension(flow, suite, display))
    return false;
  if (add->kids.count == 2)
    node_add(&flow->forest, display, kid(add, 1));
  display->refuses_repeats |= add->refuses_repeats;
  display->height = display->height > add->height ? display->height : add->height;
  assignment->height = (uint16_t)(display->height + 1);
  container->uses--;
  suite_remove(suite, add);
  return true;
}

void prepend_clause(FlowGraph *flow, Node *add, Node *clause) {
  Node *container = kid(add, 0);
  node_set(add, 0, clause);
  node_prepend(&flow->forest, add, container);
  if (clause->height >= add->height)
    add->height = (uint16_t)(clause->height + 1);
}

static bool is_comprehension_target(const Node *target) {
  for (uint32_t i = 0; i < target->kids.count; i++)
    if (!is_comprehension_target(kid(target, i)))
      return false;
  if (target->kind == NODE_VARIABLE)
    return !node_is_generated(target);
  return target->kind == NODE_TUPLE || target->kind == NODE_STAR;
}

// In a comprehension, `for y in [v]` compiles to y = v.
static bool loop_once(FlowGraph *flow, Suite *suite) {
  Node *add = suite->last, *assignment = add->previous, *target = sole_target(assignment);
  Node *value = kid(assignment, 0);
  bool is_in_loop = add->makes == NODE_YIELD || add->kids.count > 2 ||
                    (add->instr != NONE && code_at(flow->code, add->instr)->arg > 1);
  if (!target || !is_in_loop || !is_comprehension_target(target) || value->kind == NODE_INCOMING ||
      value->kind == NODE_IN_PLACE || node_is(value, NODE_TEMPORARY) ||
      assignment->height > MAX_HEIGHT)
    return false;
  flow->forest.instr = assignment->instr;
  prepend_clause(flow, add,
                 node_of(&flow->forest, NODE_FOR_CLAUSE,
                         node_of(&flow->forest, NODE_LIST, value, NULL), target));
  suite_remove(suite, assignment);
  return true;
}

// ---- The whole ----

static bool fold_last(FlowGraph *flow, Suite *suite) {
  flow->forest.instr = suite->last->instr; // what a fold makes belongs to the folded statement
  return fold_assignment(flow, suite) || absorb_previous(flow, suite) ||
         absorb_constant(flow, suite) ||
         (suite->last->kind == NODE_ADD &&
          (extend_display(flow, suite) || loop_once(flow, suite))) ||
         fold_idle(suite);
}

void fold_append(FlowGraph *flow, Suite *suite, Node *statement) {
  suite_append(suite, statement);
  while (suite->last && arena_ok(flow->arena) && fold_last(flow, suite))
    ;
}

// Only the first few statements can be affected, unless each of them is.
void fold_join(FlowGraph *flow, Suite *suite, Suite *more) {
  for (unsigned unchanged = 0; more->first && suite->first && unchanged < REFOLDED;) {
    Node *statement = more->first, *before = suite->last;
    suite_remove(more, statement);
    fold_append(flow, suite, statement);
    unchanged = suite->last == statement && statement->previous == before ? unchanged + 1 : 0;
  }
  suite_insert(suite, suite->last, more);
}
