#include "decompile/check.h"

#include "decompile/tree/identifiers.h"

// The parser allows 100 levels of indentation and 200 of brackets.
enum { MAX_INDENT = 99, MAX_BRACKETS = 190 };

typedef struct {
  Program *program;
  uint32_t indent, blocks, brackets;
  uint32_t iterables; // of comprehensions, around the walk
  bool is_in_function;
} Place;

static const char *reason_for_operation(const Node *operation) {
  enum { FIRST_OF_TYPES = 7, FIRST_PAIR_OF_TYPES = 2 };
  if ((operation->op == OP_CALL_INTRINSIC_1 && operation->argument >= FIRST_OF_TYPES) ||
      (operation->op == OP_CALL_INTRINSIC_2 && operation->argument >= FIRST_PAIR_OF_TYPES))
    return "type parameters apart from their definition";
  switch (operation->op) {
  case OP_MATCH_CLASS:
  case OP_MATCH_KEYS:
  case OP_MATCH_MAPPING:
  case OP_MATCH_SEQUENCE:
  case OP_COPY_DICT_WITHOUT_KEYS:
    return "a pattern that is not in one piece";
  default:
    return "an instruction that Python has no spelling for";
  }
}

static bool is_module_path(Arena *arena, const Node *statement) {
  const char *path = statement->text;
  if (!path[0])
    return statement->dots > 0;
  for (;; path += strcspn(path, ".") + 1) {
    const char *part = arena_printf(arena, "%.*s", (int)strcspn(path, "."), path);
    if (!part || !is_identifier(part))
      return false;
    if (!strchr(path, '.'))
      return true;
  }
}

static const char *reason_for(const Place *place, const Node *node) {
  static const char NO_IDENTIFIER[] = "a name that is no identifier";
  switch (node->kind) {
  case NODE_NULL:
    return "a NULL that is used as a value";
  case NODE_INCOMING:
    return "a loop that is under way";
  case NODE_HIDE:
    return "a comprehension that is not in one piece";
  case NODE_MATCHES:
  case NODE_BIND:
    return "a handler that no try statement has";
  case NODE_FITS:
    return "a pattern that is not in one piece";
  case NODE_IN_PLACE:
  case NODE_FUNCTION:
    return "an instruction that Python has no spelling for";
  case NODE_OPERATION:
    return reason_for_operation(node);
  case NODE_GOTO:
    return "a jump past several blocks";
  case NODE_ATTRIBUTE:
  case NODE_KEYWORD:
    return is_identifier(node->text) ? NULL : NO_IDENTIFIER;
  case NODE_IMPORT:
  case NODE_FROM:
    return is_module_path(place->program->arena, node) ? NULL : NO_IDENTIFIER;
  case NODE_EXCEPT:
    return node_is(kid(node, 1), NODE_ATTRIBUTE) ? "a name that cannot be spelt where it stands"
                                                 : NULL;
  case NODE_NAMED:
    return place->iterables ? "an assignment in a comprehension's iterable" : NULL;
  case NODE_RETURN:
  case NODE_YIELD:
  case NODE_YIELD_FROM:
    return place->is_in_function ? NULL : "a return or yield outside a function";
  default:
    return NULL;
  }
}

static void check_node(Place *place, const Node *node) {
  const char *reason = reason_for(place, node);
  bool was_in_function = place->is_in_function;
  if (reason)
    program_inexact(place->program, reason);
  if (++place->brackets > MAX_BRACKETS)
    program_inexact(place->program, "an expression that is nested too deeply");
  place->is_in_function |= node->kind == NODE_LAMBDA;
  for (uint32_t i = 0; i < node->kids.count && !place->program->inexact; i++) {
    bool is_iterable = node->kind == NODE_FOR_CLAUSE && !i;
    place->iterables += is_iterable;
    check_node(place, kid(node, i));
    place->iterables -= is_iterable;
  }
  place->is_in_function = was_in_function;
  place->brackets--;
}

// The compiler allows 20 blocks in one another.
static uint32_t blocks_opened(const Node *statement) {
  switch (statement->kind) {
  case NODE_TRY:
    return node_is(statement->suites->handlers.first, NODE_EXCEPT) +
           (uint32_t)node_is(statement->suites->handlers.last, NODE_FINALLY);
  case NODE_EXCEPT:
  case NODE_FOR:
  case NODE_WHILE:
  case NODE_WITH:
    return 1;
  default:
    return 0;
  }
}

static void check_suite(Place place, const Suite *suite) {
  if (place.indent > MAX_INDENT || place.blocks > MAX_BLOCKS)
    program_inexact(place.program, "blocks that are nested too deeply");
  for (const Node *statement = suite->first; statement && !place.program->inexact;) {
    const struct Suites *suites = statement->suites;
    check_node(&place, statement);
    Place inner = place;
    inner.blocks += suites ? blocks_opened(statement) : 0;
    if (node_is_definition(statement))
      inner = (Place){place.program, place.indent, .is_in_function = statement->kind == NODE_DEF};
    bool has_elif = statement->kind == NODE_IF && node_is(suite_only(&suites->otherwise), NODE_IF);
    if (suites)
      check_suite(inner, &suites->handlers);
    inner.indent++;
    if (suites)
      check_suite(inner, &suites->body);
    if (has_elif && !statement->next) {
      statement = suites->otherwise.first;
      continue;
    }
    if (suites)
      check_suite(has_elif ? place : inner, &suites->otherwise);
    statement = statement->next;
  }
}

void program_check(Program *program) {
  check_suite((Place){program}, &program->statements);
}
