// The syntax tree that bytecode is turned into. Expressions and statements are both nodes, and a
// node's kids stand in the order in which Python evaluates them.
#pragma once

#include "code/code.h"

typedef enum {
  // Inert expressions, which have no effect and which nothing else affects.
  NODE_TEMPORARY, // `temporary`
  NODE_CONSTANT,  // `object`
  NODE_BUILTIN,   // `text`: an object that the interpreter knows without looking it up
  NODE_CELL,      // `slot`: the variable's cell itself
  NODE_NULL,
  NODE_CAUGHT, // the exception that a handler got

  NODE_VARIABLE,  // `slot`, and its name as `text`
  NODE_GLOBAL,    // `text`
  NODE_NAME,      // `text`, in a class or module
  NODE_INCOMING,  // what a `for` or `with` hands to its target
  NODE_ATTRIBUTE, // kid.`text`
  NODE_SUBSCRIPT,
  NODE_SLICE,
  NODE_UNARY, // `text` kid
  NODE_NOT,
  NODE_BINARY,   // kid `text` kid
  NODE_IN_PLACE, // the same, with `text` such as "+="
  NODE_COMPARE,  // a kid, then a NODE_LINK for each comparison of the chain
  NODE_LINK,     // `text` kid
  NODE_AND,
  NODE_OR,
  NODE_CHOICE,  // condition, value if true, value if false
  NODE_NAMED,   // value, then the name that := gives it
  NODE_CALL,    // callee, then arguments
  NODE_KEYWORD, // `text`=kid
  NODE_STAR,
  NODE_DOUBLE_STAR,
  NODE_TUPLE,
  NODE_LIST,
  NODE_SET,
  NODE_DICT, // of NODE_PAIRs and NODE_DOUBLE_STARs
  NODE_PAIR,
  NODE_COMPREHENSION, // clauses, then the element
  NODE_FOR_CLAUSE,    // iterable, target
  NODE_IF_CLAUSE,
  NODE_JOINED,    // the parts of an f-string
  NODE_FORMATTED, // value and perhaps a format
  NODE_CONVERTED, // the conversion alone
  NODE_ITERATOR,  // of its kid
  NODE_AWAIT,
  NODE_YIELD,
  NODE_YIELD_FROM,
  NODE_MATCHES,   // whether the caught exception is of the kid's class
  NODE_FITS,      // subject, pattern, perhaps a guard. Only ever the whole condition of a NODE_IF,
                  // or that under a NODE_NOT. It assigns the pattern's captures.
  NODE_FUNCTION,  // `object`; NODE_PARTs
  NODE_PART,      // what a function is made with
  NODE_OPERATION, // an instruction that Python cannot spell: `text`(kids)

  // Statements
  NODE_EXPRESSION,
  NODE_ASSIGN,  // value, then targets
  NODE_AUGMENT, // target `text` value
  NODE_DELETE,
  NODE_ADD,    // container, then perhaps clauses, then an element
  NODE_IMPORT, // `text` is the module; its kid is the name that it binds
  NODE_FROM,   // `text` is the module; NODE_KEYWORDs, each of a name and its target
  NODE_HIDE,   // an inlined comprehension hides variable `slot`
  NODE_BIND,   // the `as` of an except clause
  NODE_RETURN,
  NODE_RAISE,
  NODE_RERAISE,
  NODE_ASSERT,
  NODE_BREAK,
  NODE_CONTINUE,
  NODE_GOTO,  // `label`
  NODE_LABEL, // `label`

  // Compound statements, which have a `body`. A loop's `label` is where `continue` leads. Those
  // before NODE_WITH can have an `otherwise`.
  NODE_IF,
  NODE_WHILE,  // a condition, or none
  NODE_FOR,    // iterable, target
  NODE_TRY,    // its `handlers` are NODE_EXCEPTs, or one NODE_FINALLY
  NODE_WITH,   // manager, perhaps a target
  NODE_EXCEPT, // perhaps a class, and then perhaps a name
  NODE_FINALLY,
} NodeKind;

// As the bits of MAKE_FUNCTION's argument.
typedef enum {
  PART_DEFAULTS = 1,
  PART_KEYWORD_DEFAULTS = 2,
  PART_ANNOTATIONS = 4,
  PART_CLOSURE = 8,
  PART_ANNOTATE = 16
} FunctionPart;

// A value that lies on the stack. Most are folded into the expression that uses them.
typedef struct {
  uint32_t uses, definitions;
  const char *stem; // what its name starts with, such as "___iterator"; NULL for "___t"
  const char *name; // given last, and unlike any other name
} Temporary;

typedef struct Node Node;

typedef struct {
  Node *first, *last;
} Suite;

typedef struct {
  uint32_t uses;   // gotos
  uint32_t order;  // ascends through the text
  uint32_t offset; // names it
  Node *place;     // its NODE_LABEL
} Target;

struct Node {
  uint8_t kind;
  union {
    bool is_async; // a for, with, for clause or iterator
    bool flag;
  };
  bool has_break : 1;       // a loop
  bool is_star : 1;         // an except clause: it is `except*`
  bool refuses_repeats : 1; // a dict, or an addition to one: a repeated key is an error
  bool is_bare_super : 1;   // a call of super whose arguments the compiler has supplied
  bool is_parallel : 1;     // an assignment of a tuple to a tuple, where none is ever built
  bool binds_package : 1;   // an import without `as`
  uint16_t height;          // of a statement: no less than that of its deepest expression
  uint32_t instr;           // the instruction that it stands for, or NONE
  union {
    uint32_t slot;  // a variable, cell or NODE_HIDE
    uint32_t makes; // a comprehension or NODE_ADD: NODE_LIST, NODE_SET, NODE_DICT or NODE_YIELD
    uint32_t conversion; // of a field of an f-string: its letter, or 0
    uint32_t part;       // a FunctionPart
    uint32_t dots;       // before the module of an import
    uint32_t last_label; // a compound statement: the order of the last label inside it
    uint32_t number;
  };
  LIST(Node *) kids;
  union {
    const char *text;
    const Object *object;
    Temporary *temporary;
    Target *label;
  };
  Node *previous, *next;
  struct Suites {
    Suite body, otherwise, handlers;
  } * suites;
};

// Makes nodes. After memory has run out it gives a spare one, so that callers need no checks.
typedef struct {
  Arena *arena;
  uint32_t instr; // what new nodes stand for
  Node spare;
  struct Suites spare_suites;
  Temporary spare_temporary;
} Forest;

Node *node_new(Forest *forest, NodeKind kind);
// A NULL kid is left out. These give the node.
Node *node_add(Forest *forest, Node *node, Node *kid);
Node *node_of(Forest *forest, NodeKind kind, Node *first, Node *second);
Node *node_text(Forest *forest, NodeKind kind, const char *text, Node *first, Node *second);
Node *node_constant(Forest *forest, const Object *object);
Temporary *temporary_new(Forest *forest);
// Such as "type". The text reaches it even where the program has that name for something else.
Node *node_builtin(Forest *forest, const char *name);
Node *node_use(Forest *forest, Temporary *temporary);
// As the target of an assignment.
Node *node_define(Forest *forest, Temporary *temporary);
// As a condition, which is only tested for truth.
Node *node_negated(Forest *forest, Node *condition);
// NODE_AND or NODE_OR, kept flat.
Node *node_logical(Forest *forest, NodeKind kind, Node *left, Node *right);

// Of expressions. Those that are too large to compare quickly count as different.
bool node_same(const Node *a, const Node *b);

// NULL where there is none.
static inline Node *kid(const Node *node, uint32_t index) {
  return node && index < node->kids.count ? node->kids.items[index] : NULL;
}
static inline Node *last_kid(const Node *node) {
  return kid(node, node->kids.count - 1);
}
static inline bool node_is(const Node *node, NodeKind kind) {
  return node && node->kind == kind;
}
static inline bool node_is_inert(const Node *node) {
  return node && node->kind <= NODE_CAUGHT;
}
static inline bool node_is_name(const Node *node) {
  return node && node->kind >= NODE_VARIABLE && node->kind <= NODE_NAME;
}
static inline bool node_is_constant(const Node *node, ObjectKind kind) {
  return node_is(node, NODE_CONSTANT) && node->object->kind == kind;
}
static inline bool node_holds(const Node *node, const Temporary *temporary) {
  return node_is(node, NODE_TEMPORARY) && node->temporary == temporary;
}
// The target of an assignment that has only one.
static inline Node *sole_target(const Node *statement) {
  return node_is(statement, NODE_ASSIGN) && statement->kids.count == 2 ? kid(statement, 1) : NULL;
}
static inline Temporary *temporary_assigned(const Node *statement) {
  return node_is(sole_target(statement), NODE_TEMPORARY) ? sole_target(statement)->temporary : NULL;
}
// The one statement of a suite that has no other.
static inline Node *suite_only(const Suite *suite) {
  return suite->first == suite->last ? suite->first : NULL;
}

void suite_append(Suite *suite, Node *statement);
void suite_remove(Suite *suite, Node *statement);
// Takes out what follows `after` up to `end`, which stays, and which is NULL for all the rest.
Suite suite_cut(Suite *suite, Node *after, Node *end);
// `after` is NULL for the start. `more` is left empty.
void suite_insert(Suite *suite, Node *after, Suite *more);
