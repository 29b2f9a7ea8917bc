// What the files of the definitions stage share.
#pragma once

#include "decompile/tree/build.h"
#include "decompile/tree/identifiers.h"
#include "decompile/tree/program.h"

static const char ITERABLE[] = ".0"; // a comprehension's parameter

struct Binder {
  const Node *comprehension;
  const struct Binder *outer;
};

// What variables.c has found out so far about a variable.
typedef struct {
  uint8_t twin, rival;
} Namesakes;

// A code object whose tree is being gone through.
typedef struct Unit {
  Program *program;
  Forest *forest;
  const Object *object;
  Body *body;
  const struct Unit *outer; // NULL for the code that was asked for
  uint32_t depth;           // of the walk, through all the units
  bool sees_class;          // its expressions are to stand in a class, as annotations or the like
  // A def that an expression needs can be put before this statement, unless `suite` is NULL.
  Suite *suite;
  Node *statement;
  const struct Binder *binder; // the innermost comprehension around the walk
  bool keeps_qualified_name;   // of a class that the text puts in another place
  const Node *cells;           // of the outer code, if it is made with those that its names say
  bool has_cells, is_of_split;
  Namesakes *namesakes;       // by variable
  LIST(const char *) claimed; // names that definitions have while they are passed on
} Unit;

static inline bool unit_ok(const Unit *unit) {
  return arena_ok(unit->program->arena);
}
static inline const char *function_name(const Node *function) {
  return object_text(function->object->code->header.name);
}

// Only the code that was asked for has its instructions marked in the text.
static inline uint32_t unit_instr(const Unit *unit, const Node *node) {
  return unit->outer ? NONE : node->instr;
}

// ---- definitions.c ----

// For the code of a NODE_FUNCTION in `outer`. False if it has no tree.
bool unit_open(Unit *unit, const Unit *outer, const Node *function);
// The same for code that is to be shown as part of `outer`'s text, which has no room for a def.
bool unit_open_helper(Unit *unit, const Unit *outer, const Node *function);
// Gives what is to stand in the expression's place. Each expression must pass here once.
Node *define_expression(Unit *unit, Node *node);
void define_statements(Unit *unit);

// ---- functions.c ----

// NULL where the function has no such part.
Node *function_part(const Node *function, FunctionPart part);
bool is_lambda(const Node *function);
bool is_class_body(const Node *function);
// Free variables are found by name, so the closure must hold the cells of those names.
bool closure_fits(const Unit *unit, const Node *function);
bool has_sorted_free_names(const CodeObject *code);
// A mention of each of the code's free variables.
void add_cells(Unit *unit, Node *definition);
bool has_yield(const Node *node);
Node *sole_comprehension(const Node *def);
// These two give the def without a name, defaults or annotations.
Node *def_of_unit(Unit *unit);
Node *bare_def_of(Unit *unit, const Node *function);
// The whole def but for its name. NULL if its parts are not as the compiler makes them.
Node *def_of(Unit *unit, Node *function);

// ---- variables.c ----

const char *variable_name(const Unit *unit, uint32_t slot);
// For a NODE_VARIABLE or NODE_CELL. Gives what is to stand in its place.
Node *name_variable(Unit *unit, Node *variable);

// ---- function_values.c ----

// Names a definition by a temporary, which may be NULL, and gives a use of that.
Node *name_in_passing(Unit *unit, Node *definition, Temporary *temporary, const char *name);
// Puts a def before the statement, and gives its name. `name` may be NULL.
Node *def_before(Unit *unit, Node *function, Temporary *name);
Node *function_value(Unit *unit, Node *function);
Node *code_value(Unit *unit, Node *constant);
// For a call of a function that is a comprehension, or an await of that. Otherwise NULL.
Node *comprehension_value(Unit *unit, Node *node);

// ---- signatures.c ----

void add_parameters(Unit *unit, Node *def);
// Whether a signature can hold all the defaults and annotations that the function is made with.
bool parts_fit_signature(Unit *unit, Node *function);
void add_parts(Unit *unit, Node *function, Node *def);

// ---- classes.c ----

bool makes_class(const Node *call);
Node *class_of_unit(Unit *unit);
// The whole class but for its name, or NULL.
Node *class_of(Unit *unit, Node *call);
// For a class's body that is passed on as a function: a def, without a name, that holds its code.
Node *class_holder(Unit *unit, const Node *function);
Node *code_in_holder(Forest *forest, Node *holder);
// Of a module or class: the assignment to __doc__ that its body starts with.
void take_docstring(Unit *unit);
Node *docstring_of(Unit *unit, const Object *text);

// ---- annotations.c ----

// The statements of a function that evaluates lazily, after its test of the format asked for.
Node *lazy_statements(const Body *body);
// What stands after the colon, for a value that has been through define_expression.
Node *annotation_of(Unit *unit, Node *value);
// Turns the annotations of a module or class into statements.
void annotations_place(Unit *unit);

// ---- generics.c ----

// Whether it makes an alias, or a definition that has type parameters.
bool is_generic(const Node *value);
const char *generic_name(Arena *arena, const Node *value);
// The whole definition but for its name, or NULL.
Node *generic_of(Unit *unit, Node *value);
// Whether it is the function in which the compiler makes a definition's type parameters.
bool is_generic_scope(const Node *function);
// For such a function: a def, without a name, that makes and returns the definition. Or NULL.
Node *generic_scope_def(Unit *unit, const Node *function);

// ---- displays.c ----

// Undoes the compiler's gathering of the items of long or starred displays and calls.
void displays_flatten(Forest *forest, Suite *statements);
// A constant tuple as a NODE_TUPLE. Anything else as it is.
Node *tuple_spread(Forest *forest, Node *node);

// ---- cases.c ----

// Turns chains of tests of patterns into match statements.
void cases_gather(Forest *forest, Suite *statements);
