// The syntax tree that bytecode is turned into. Expressions and statements are both nodes, and a
// node's kids stand in the order in which Python evaluates them.
#pragma once

#include "code/code.h"

#include <string.h>

typedef enum {
  // Inert expressions, which have no effect and which nothing else affects.
  NODE_TEMPORARY, // `temporary`
  NODE_CONSTANT,  // `object`
  NODE_BUILTIN,   // `text`: an object that the interpreter knows without looking it up
  NODE_CELL,      // `slot`: the variable's cell itself
  NODE_NULL,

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
  NODE_OPERATION, // an instruction that has no syntax of its own: `text`(kids)
  NODE_ONLY_ITEM, // of its kid, which is unpacked: the annotation of `*args: *Ts`
  NODE_TEMPLATE,  // the parts of a t-string
  NODE_WORD,      // `text`, to be printed as it is
  NODE_GROUP,     // a list of things, which its parent punctuates

  // Other patterns are the expressions that they look like.
  NODE_CAPTURE,      // a name, and perhaps the pattern before its `as`
  NODE_ALTERNATIVES, // patterns

  // From the definitions stage on:
  NODE_LAMBDA,    // see DefinitionPart
  NODE_PARAMETER, // `text` is its stars; its annotation and default are groups of one or none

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
  // From the definitions stage on:
  NODE_ANNOTATE,  // annotation, name, perhaps a value
  NODE_ALIAS,     // `type`; see DefinitionPart
  NODE_DOCSTRING, // `object`
  NODE_DECLARE,   // `text` is "global" or "nonlocal"; names
  NODE_HELPER,    // `text` is a def's source; its name and builtins, one for each `$word` there
  // Those that leave their suite, and one that may:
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
  // From the definitions stage on:
  NODE_MATCH, // the subject; its `body` is of NODE_CASEs
  NODE_CASE,  // a pattern, perhaps a guard
  NODE_DEF,   // `object`; see DefinitionPart
  NODE_CLASS,
} NodeKind;

// The kids of a def, class, lambda or alias. Each is a NODE_GROUP, which may be empty.
typedef enum {
  DEFINED_DECORATORS, // each a group of one, which stands for its call
  DEFINED_NAME,
  DEFINED_TYPE_PARAMETERS,
  DEFINED_PARAMETERS, // of a class: its bases and keywords
  DEFINED_RETURNS,
  DEFINED_CELLS, // the variables that it closes over
  DEFINED_VALUE, // of a lambda or alias
  DEFINED_COUNT
} DefinitionPart;

typedef enum {
  DOCSTRING_AS_IT_IS, // in triple quotes
  DOCSTRING_INDENTED, // the same, for a compiler that takes the indentation off
  DOCSTRING_BY_LINE,  // a literal for each line, which no indentation can change
} DocstringLayout;

enum { PARAMETER_NAME, PARAMETER_ANNOTATION, PARAMETER_DEFAULT };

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
  const char *stem;       // what its name starts with, such as "___iterator"; NULL for "___t"
  const char *name;       // given last, and unlike any other name
  const Object *constant; // it is never assigned, and stands for this, which has no literal
  const char *own_name;   // of the function or class that it holds, where that matters
  bool lends_code;        // only that function's code is used
  bool is_subject;        // of a match statement
  bool is_surveyed, is_read, is_assigned; // as the scopes stage finds it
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
  bool is_async : 1;          // a for, with, for clause, iterator or def
  bool has_break : 1;         // a loop
  bool is_star : 1;           // an except clause: it is `except*`
  bool refuses_repeats : 1;   // a dict, or an addition to one: a repeated key is an error
  bool is_bare_super : 1;     // a call of super whose arguments the compiler has supplied
  bool is_parallel : 1;       // an assignment of a tuple to a tuple, where none is ever built
  bool binds_package : 1;     // an import without `as`
  bool is_lazy : 1;           // an import
  bool is_free : 1;           // a variable or cell: it belongs to a function further out
  bool looks_in_class : 1;    // a name in an annotation: the class's namespace comes first
  bool skips_method : 1;      // a call of an attribute, which is not loaded as a method
  bool passes_locals : 1;     // a call of locals(), for the next part of a split
  bool has_own_code : 1;      // a comprehension that is not inlined
  bool spells_none : 1;       // a return: the source said `return None`
  bool starts_line : 1;       // an if clause
  bool is_defined : 1;        // the definitions stage is done with it
  bool is_spelt : 1;          // so is the spelling stage
  bool is_bare : 1;           // a tuple that is a subscript, and needs no brackets
  bool is_first_argument : 1; // a variable, which is where super() finds its object
  uint8_t op;                 // of a NODE_OPERATION, or OP_INVALID
  uint16_t height;            // of a statement: no less than that of its deepest expression
  uint32_t instr;             // the instruction that it stands for, or NONE
  union {
    uint32_t slot;  // a variable, cell or NODE_HIDE
    uint32_t makes; // a comprehension or NODE_ADD: NODE_LIST, NODE_SET, NODE_DICT or NODE_YIELD
    uint32_t conversion; // of a field of an f-string: its letter, or 0
    uint32_t part;       // a FunctionPart
    uint32_t dots;       // before the module of an import
    uint32_t last_label; // a compound statement: the order of the last label inside it
    uint32_t argument;   // of a NODE_OPERATION
    uint32_t layout;     // of a docstring: a DocstringLayout
  };
  uint32_t room_before; // free places in front of `kids`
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
Node *node_prepend(Forest *forest, Node *node, Node *kid);
Node *node_of(Forest *forest, NodeKind kind, Node *first, Node *second);
Node *node_text(Forest *forest, NodeKind kind, const char *text, Node *first, Node *second);
Node *node_constant(Forest *forest, const Object *object);
void node_remove(Node *node, uint32_t index);
Temporary *temporary_new(Forest *forest);
// Such as "type". The text reaches it even where the program has that name for something else.
Node *node_builtin(Forest *forest, const char *name);
Node *node_use(Forest *forest, Temporary *temporary);
// As the target of an assignment.
Node *node_define(Forest *forest, Temporary *temporary);
// As a condition, which is only tested for truth.
Node *node_negated(Forest *forest, Node *condition);
// Such as "is not" for `a is b`. NULL for a condition that needs `not` to be negated.
const char *node_opposite(const Node *condition);
// Whether it stands for a jump that tests for None itself.
bool node_is_none_jump(const Node *condition);
// NODE_AND or NODE_OR, kept flat.
Node *node_logical(Forest *forest, NodeKind kind, Node *left, Node *right);

// Of expressions. Those that are too large to compare quickly count as different.
bool node_same(const Node *a, const Node *b);

// Where a split has cut its defaults, or has swapped a cell and it has defaults too, they are
// assigned to it once it is made.
bool function_has_passed_part(const Node *function);
// A NODE_FUNCTION that no lambda or comprehension can stand for.
bool function_takes_statements(const Node *node);
bool node_mentions(const Node *node, const Temporary *temporary);
// Makes a call of a node whose last kid is a constant tuple of the names of its last arguments.
bool node_take_keywords(Forest *forest, Node *call);

// NULL where there is none.
static inline Node *kid(const Node *node, uint32_t index) {
  return node && index < node->kids.count ? node->kids.items[index] : NULL;
}
static inline Node *last_kid(const Node *node) {
  return node ? kid(node, node->kids.count - 1) : NULL;
}
static inline uint32_t kid_count(const Node *node) {
  return node ? node->kids.count : 0;
}
// Gives `kid`.
static inline Node *node_set(Node *node, uint32_t index, Node *kid) {
  if (kid && index < kid_count(node))
    node->kids.items[index] = kid;
  return kid;
}
static inline bool node_is(const Node *node, NodeKind kind) {
  return node && node->kind == kind;
}
static inline bool node_is_inert(const Node *node) {
  return node && node->kind <= NODE_NULL;
}
static inline bool node_is_name(const Node *node) {
  return node && node->kind >= NODE_VARIABLE && node->kind <= NODE_NAME;
}
static inline bool node_is_constant(const Node *node, ObjectKind kind) {
  return node_is(node, NODE_CONSTANT) && node->object->kind == kind;
}
static inline bool node_is_string(const Node *node, const char *text) {
  return node_is_constant(node, OBJECT_STRING) && object_is_text(node->object, text);
}
static inline bool node_is_named(const Node *node, const char *name) {
  return node_is_name(node) && strcmp(node->text, name) == 0;
}
// A variable that a split has added, such as ___stack0.
static inline bool node_is_generated(const Node *node) {
  return node_is(node, NODE_VARIABLE) && strncmp(node->text, "___", 3) == 0;
}
static inline bool node_is_operation(const Node *node, Op op, uint32_t argument) {
  return node_is(node, NODE_OPERATION) && node->op == op && node->argument == argument;
}
// It is spelt by statements, so must stay the whole value of its own.
static inline bool operation_takes_statements(const Node *node) {
  return node->op == OP_MATCH_CLASS || node->op == OP_MATCH_MAPPING ||
         node->op == OP_MATCH_SEQUENCE || node->op == OP_MATCH_KEYS;
}
// A def, class, lambda or alias.
static inline bool node_is_definition(const Node *node) {
  return node_is(node, NODE_LAMBDA) || node_is(node, NODE_ALIAS) || node_is(node, NODE_DEF) ||
         node_is(node, NODE_CLASS);
}
static inline bool node_holds(const Node *node, const Temporary *temporary) {
  return node_is(node, NODE_TEMPORARY) && node->temporary == temporary;
}
// The target of an assignment that has only one.
static inline Node *sole_target(const Node *statement) {
  return statement && statement->kind == NODE_ASSIGN && statement->kids.count == 2
             ? kid(statement, 1)
             : NULL;
}
static inline Temporary *temporary_assigned(const Node *statement) {
  return node_is(sole_target(statement), NODE_TEMPORARY) ? sole_target(statement)->temporary : NULL;
}
// The one statement of a suite that has no other.
static inline Node *suite_only(const Suite *suite) {
  return suite && suite->first == suite->last ? suite->first : NULL;
}

void suite_append(Suite *suite, Node *statement);
void suite_remove(Suite *suite, Node *statement);
// Takes out what follows `after` up to `end`, which stays, and which is NULL for all the rest.
Suite suite_cut(Suite *suite, Node *after, Node *end);
// `after` is NULL for the start. `more` is left empty.
void suite_insert(Suite *suite, Node *after, Suite *more);
void suite_put_before(Suite *suite, Node *before, Node *statement);
void suite_put_after(Suite *suite, Node *after, Node *statement);
void suite_replace(Suite *suite, Node *old, Node *statement);

// It may change the statement or take it out, and add statements before or after it, which are
// not visited.
typedef void StatementVisitor(void *context, Suite *suite, Node *statement);
// Visits each statement, and then those in its suites, but not the body of a def or class.
void suite_visit(Suite *suite, StatementVisitor *visitor, void *context);
