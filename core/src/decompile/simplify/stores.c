// Removes the stores to generated names that are not needed. It walks backwards, and knows which
// names may still be read.
//
//   t = f()           becomes   f()         if nothing reads t
//   t = f(); g(x, t)  becomes   g(x, f())   if nothing else does, and x is stable
#include "decompile/simplify/names.h"

enum { MAX_HEIGHT = 100, MAX_SEARCH = 4000 };

// The live names where control can leave a suite for.
typedef struct {
  const Bits *on_break, *on_continue, *on_return, *on_raise;
  bool changes_tree; // false while a loop's reads are only being collected
} Exits;

typedef struct {
  Simplifier *simplifier;
  uint32_t words;
  Bits *live;
  // By name, for the statement in hand:
  uint32_t *reads;
  bool *is_changed_within;
} Walk;

static Bits *copy_of(const Walk *walk, const Bits *set) {
  Bits *copy = NEW(walk->simplifier->arena, Bits, walk->words);
  if (copy && set)
    bits_unite(copy, set, walk->words);
  return copy;
}

static void add_live(Walk *walk, const Bits *set) {
  if (set)
    bits_unite(walk->live, set, walk->words);
}

static void set_live(Walk *walk, const Bits *set) {
  memset(walk->live, 0, walk->words * sizeof(Bits));
  add_live(walk, set);
}

static void note_store(void *context, const Mention *mention) {
  if (mention->kind == MENTION_WRITE)
    bits_put(((Walk *)context)->live, mention->name, false);
}

static void note_read(void *context, const Mention *mention) {
  if (mention->kind == MENTION_READ || mention->kind == MENTION_OTHER)
    bits_put(((Walk *)context)->live, mention->name, true);
}

// The generated name that a node is, if its value is not wanted from here on. Otherwise NONE.
static uint32_t dead_name(const Walk *walk, const Node *node, const Exits *exits) {
  if (!name_if_generated(walk->simplifier, node))
    return NONE;
  uint32_t name = name_number(walk->simplifier, node);
  bool is_live = bits_has(walk->live, name) || (exits->on_raise && bits_has(exits->on_raise, name));
  return is_live ? NONE : name;
}

// These are no expressions, or none that can stand anywhere else.
static bool is_movable(const Node *value) {
  if (function_takes_statements(value))
    return false;
  for (uint32_t i = 0; i < value->kids.count; i++)
    if (!is_movable(kid(value, i)))
      return false;
  if (value->kind == NODE_OPERATION)
    return !operation_takes_statements(value);
  return value->kind != NODE_INCOMING && value->kind != NODE_IN_PLACE;
}

// ---- Dead stores ----

static bool is_needless(const Walk *walk, Node *statement, const Exits *exits) {
  if (statement->kind == NODE_DELETE) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < statement->kids.count; i++)
      if (dead_name(walk, kid(statement, i), exits) == NONE)
        statement->kids.items[kept++] = kid(statement, i);
    statement->kids.count = kept;
    return !kept;
  }
  uint32_t stored = name_number(walk->simplifier, sole_target(statement));
  if (stored != NONE && stored == name_number(walk->simplifier, kid(statement, 0)))
    return is_stable(walk->simplifier, kid(statement, 0));
  if (dead_name(walk, sole_target(statement), exits) != NONE && is_movable(kid(statement, 0))) {
    statement->kind = NODE_EXPRESSION;
    statement->kids.count = 1;
  }
  return statement->kind == NODE_EXPRESSION && is_effectless(walk->simplifier, kid(statement, 0));
}

// ---- Stores that the next statement reads ----

typedef struct {
  const Walk *walk;
  uint32_t name, budget, depth;
  bool passes_effects; // the value is the same whenever it is evaluated
  Node **place;        // once it is found
} Search;

// How many of its first kids are evaluated for certain, once and in their order.
static uint32_t certain_kids(const Node *node) {
  switch (node->kind) {
  case NODE_ASSIGN:
    return node_is(kid(node, 1), NODE_ATTRIBUTE) || node_is(kid(node, 1), NODE_SUBSCRIPT) ? 2 : 1;
  case NODE_AND:
  case NODE_OR:
  case NODE_CHOICE:
  case NODE_NAMED:
  case NODE_IF:
  case NODE_FOR:
  case NODE_WITH:
    return 1;
  case NODE_PART:
    return node->part == PART_CLOSURE;
  case NODE_COMPARE:
    return 2;
  case NODE_ATTRIBUTE:
  case NODE_SUBSCRIPT:
  case NODE_SLICE:
  case NODE_UNARY:
  case NODE_NOT:
  case NODE_BINARY:
  case NODE_LINK:
  case NODE_CALL:
  case NODE_KEYWORD:
  case NODE_STAR:
  case NODE_DOUBLE_STAR:
  case NODE_TUPLE:
  case NODE_LIST:
  case NODE_SET:
  case NODE_DICT:
  case NODE_PAIR:
  case NODE_FUNCTION:
  case NODE_ITERATOR:
  case NODE_AWAIT:
  case NODE_YIELD:
  case NODE_YIELD_FROM:
  case NODE_EXPRESSION:
  case NODE_AUGMENT:
  case NODE_RETURN:
  case NODE_RAISE:
    return node->kids.count;
  default:
    return 0;
  }
}

static bool only_groups_its_kids(const Node *node) {
  return node->kind == NODE_KEYWORD || node->kind == NODE_PAIR || node->kind == NODE_SLICE ||
         node->kind == NODE_TUPLE || node->kind == NODE_LIST;
}

// False once the name is found, or something has come first that a value cannot move past.
static bool search_kids(Search *search, Node *node, uint32_t depth) {
  Simplifier *simplifier = search->walk->simplifier;
  for (uint32_t i = 0; i < certain_kids(node) && i < node->kids.count; i++) {
    Node *child = kid(node, i);
    if (!search->budget--)
      return false;
    if (name_number(simplifier, child) == search->name) {
      search->place = node->kind == NODE_AUGMENT && !i ? NULL : &node->kids.items[i];
      search->depth = depth;
      return false;
    }
    if (is_stable(simplifier, child)) {
      uint32_t source = stable_source(simplifier, child);
      if (source != NONE && (source == search->name || search->walk->is_changed_within[source]))
        return false;
    } else if (!search_kids(search, child, depth + 1) ||
               !(search->passes_effects || only_groups_its_kids(child))) {
      return false;
    }
  }
  return true;
}

static uint32_t height_of(const Node *node) {
  uint32_t height = 0;
  for (uint32_t i = 0; i < node->kids.count; i++) {
    uint32_t inner = height_of(kid(node, i));
    height = inner > height ? inner : height;
  }
  return height + 1;
}

static void count_read(void *context, const Mention *mention) {
  ((Walk *)context)->reads[mention->name] += mention->kind != MENTION_WRITE;
}

static void forget_read(void *context, const Mention *mention) {
  ((Walk *)context)->reads[mention->name] = 0;
}

static void mark_change(void *context, const Mention *mention) {
  if (mention->kind != MENTION_READ && mention->kind != MENTION_WRITE)
    ((Walk *)context)->is_changed_within[mention->name] = true;
}

static void forget_change(void *context, const Mention *mention) {
  ((Walk *)context)->is_changed_within[mention->name] = false;
}

static void check_unchanged(void *context, const Mention *mention) {
  Search *search = context;
  search->passes_effects &= !search->walk->is_changed_within[mention->name];
}

static bool absorb_previous(Walk *walk, Suite *suite, Node *statement, const Exits *exits) {
  Simplifier *simplifier = walk->simplifier;
  Node *store = statement->previous;
  uint32_t name = dead_name(walk, sole_target(store), exits);
  if (name == NONE || walk->reads[name] != 1 || !is_movable(kid(store, 0)))
    return false;
  Search search = {walk, name, MAX_SEARCH};
  search.passes_effects = is_effectless(simplifier, kid(store, 0));
  if (search.passes_effects) {
    mentions_visit(simplifier, statement, mark_change, walk);
    mentions_visit(simplifier, store, check_unchanged, &search);
    mentions_visit(simplifier, statement, forget_change, walk);
  }
  mentions_visit(simplifier, store, mark_change, walk);
  search_kids(&search, statement, 1);
  mentions_visit(simplifier, store, forget_change, walk);
  if (!search.place || search.depth + height_of(kid(store, 0)) > MAX_HEIGHT)
    return false;
  *search.place = kid(store, 0);
  walk->reads[name] = 0;
  mentions_visit(simplifier, store, count_read, walk);
  suite_remove(suite, store);
  return true;
}

static void absorb_stores(Walk *walk, Suite *suite, Node *statement, const Exits *exits) {
  if (!certain_kids(statement))
    return;
  mentions_visit(walk->simplifier, statement, count_read, walk);
  while (absorb_previous(walk, suite, statement, exits))
    ;
  mentions_visit(walk->simplifier, statement, forget_read, walk);
}

// ---- Control flow ----

static void walk_suite(Walk *walk, Suite *suite, const Exits *exits);

static void walk_branches(Walk *walk, Node *statement, const Exits *exits) {
  const Bits *after = copy_of(walk, walk->live);
  walk_suite(walk, &statement->suites->body, exits);
  const Bits *in_body = copy_of(walk, walk->live);
  set_live(walk, after);
  walk_suite(walk, &statement->suites->otherwise, exits);
  add_live(walk, in_body);
}

static void walk_loop(Walk *walk, Node *loop, const Exits *exits) {
  Exits inner = *exits;
  inner.on_break = copy_of(walk, walk->live);
  walk_suite(walk, &loop->suites->otherwise, exits);
  mentions_visit(walk->simplifier, loop->kind == NODE_FOR ? last_kid(loop) : loop, note_read, walk);
  for (unsigned turn = 0; turn < 1U + exits->changes_tree; turn++) {
    inner.on_continue = copy_of(walk, walk->live);
    inner.changes_tree = turn;
    walk_suite(walk, &loop->suites->body, &inner);
    add_live(walk, inner.on_continue);
  }
}

// A finally runs on every way out, and what is live after any of them is live throughout.
static void walk_try(Walk *walk, Node *statement, const Exits *exits) {
  const Bits *after = copy_of(walk, walk->live);
  Bits *in_handlers = copy_of(walk, exits->on_raise);
  Exits inner = *exits;
  for (Node *clause = statement->suites->handlers.first; clause && in_handlers;
       clause = clause->next) {
    bool is_finally = clause->kind == NODE_FINALLY;
    set_live(walk, after);
    add_live(walk, clause->is_star ? in_handlers : NULL);
    if (is_finally) {
      add_live(walk, exits->on_break);
      add_live(walk, exits->on_continue);
      add_live(walk, exits->on_return);
    }
    for (Node *later = clause->next; clause->is_star && later; later = later->next)
      mentions_visit_all(walk->simplifier, later, note_read, walk);
    walk_suite(walk, &clause->suites->body, exits);
    mentions_visit(walk->simplifier, clause, note_read, walk);
    bits_unite(in_handlers, walk->live, walk->words);
    if (is_finally)
      inner.on_return = in_handlers;
  }
  set_live(walk, after);
  walk_suite(walk, &statement->suites->otherwise, exits);
  inner.on_raise = in_handlers;
  walk_suite(walk, &statement->suites->body, &inner);
  add_live(walk, in_handlers);
}

// Its manager may swallow an exception, and the code goes on after it.
static void walk_with(Walk *walk, Node *statement, const Exits *exits) {
  Exits inner = *exits;
  add_live(walk, exits->on_raise);
  inner.on_raise = copy_of(walk, walk->live);
  walk_suite(walk, &statement->suites->body, &inner);
  add_live(walk, inner.on_raise);
}

// Leaves the names that are live once the statement's own expressions are evaluated.
static void walk_successors(Walk *walk, Node *statement, const Exits *exits) {
  switch (statement->kind) {
  case NODE_RETURN:
    set_live(walk, exits->on_return);
    break;
  case NODE_RAISE:
  case NODE_RERAISE:
    set_live(walk, exits->on_raise);
    break;
  case NODE_BREAK:
    set_live(walk, exits->on_break);
    break;
  case NODE_CONTINUE:
    set_live(walk, exits->on_continue);
    break;
  case NODE_IF:
    walk_branches(walk, statement, exits);
    break;
  case NODE_WHILE:
  case NODE_FOR:
    walk_loop(walk, statement, exits);
    break;
  case NODE_TRY:
    walk_try(walk, statement, exits);
    break;
  case NODE_WITH:
    walk_with(walk, statement, exits);
    break;
  default:
    if (statement->suites)
      mentions_visit_all(walk->simplifier, statement, note_read, walk);
    else
      mentions_visit(walk->simplifier, statement, note_store, walk);
  }
}

static void walk_suite(Walk *walk, Suite *suite, const Exits *exits) {
  for (Node *statement = suite->last; statement && arena_ok(walk->simplifier->arena);) {
    Node *previous = statement->previous;
    if (exits->changes_tree && is_needless(walk, statement, exits)) {
      suite_remove(suite, statement);
      statement = previous;
      continue;
    }
    walk_successors(walk, statement, exits);
    if (exits->changes_tree)
      absorb_stores(walk, suite, statement, exits);
    mentions_visit(walk->simplifier, statement, note_read, walk);
    statement = statement->previous;
  }
}

void remove_stores(Simplifier *simplifier) {
  uint32_t count = simplifier->names.count;
  Walk walk = {simplifier, bits_words(count), NEW(simplifier->arena, Bits, bits_words(count)),
               NEW(simplifier->arena, uint32_t, count), NEW(simplifier->arena, bool, count)};
  if (walk.live && walk.reads && walk.is_changed_within)
    walk_suite(&walk, &simplifier->body->statements, &(Exits){.changes_tree = true});
}
