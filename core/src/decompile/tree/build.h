// Short ways to make the nodes that a spelling needs. An argument that is NULL is left out.
#pragma once

#include "decompile/tree/tree.h"

Node *build_string(Forest *forest, const char *text);
Node *build_integer(Forest *forest, int32_t value);
// None, True, False or `...`.
Node *build_singleton(Forest *forest, ObjectKind kind);
// A new one, as a target. The stem may be NULL.
Node *build_temporary(Forest *forest, const char *stem);
Node *build_word(Forest *forest, const char *text);
Node *build_group(Forest *forest, Node *only);
Node *build_attribute(Forest *forest, Node *value, const char *name);
Node *build_call(Forest *forest, Node *callee, Node *first, Node *second);
Node *build_builtin_call(Forest *forest, const char *name, Node *first, Node *second);
Node *build_comparison(Forest *forest, Node *left, const char *symbol, Node *right);
// __import__('module').name, which needs no statement and binds nothing.
Node *build_imported(Forest *forest, const char *module, const char *name);
Node *build_assignment(Forest *forest, Node *target, Node *value);
// `if False:` around a statement that is there only for the compiler to see.
Node *build_never(Forest *forest, Node *statement);
// A def, class, lambda or alias, with all its groups empty.
Node *build_definition(Forest *forest, NodeKind kind);
Node *build_parameter(Forest *forest, const char *stars, Node *name);
// FunctionType(code, globals, closure=cells)
Node *build_function(Forest *forest, Node *code, Node *globals, Node *cells);
// The statement that gives a function a part, other than its closure, after it is made.
Node *build_part_assignment(Forest *forest, Node *function, FunctionPart part, Node *value);
// (lambda: (x, (x := 0)))(), which raises what reading an unbound local does.
Node *build_unbound(Forest *forest, const Node *variable);
// A copy of a name, a constant or a tuple of them.
Node *build_again(Forest *forest, const Node *model);
