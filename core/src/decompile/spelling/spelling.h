// Rewrites what has no syntax where it stands, such as an iterator or a cell that is passed as a
// value, into ordinary Python that does the same. Code that Python compiled needs little of this.
#pragma once

#include "decompile/spelling/helpers.h"
#include "decompile/tree/build.h"

void spelling_apply(Program *program);

// ---- Between the files of this stage ----

// These give what is to stand in the node's place.
Node *spell_expression(Program *program, Node *node);
Node *spell_constant(Program *program, Node *constant);
Node *spell_string(Program *program, Node *node);
Node *spell_template(Program *program, Node *operation);
// What follows the colon of a field.
Node *spell_format(Program *program, Node *format);
// The kids of these two are spelt already.
Node *spell_interpolation(Program *program, Node *operation);
Node *spell_operation(Program *program, Node *operation);
// For a NODE_BINARY, before its kids are spelt.
void spell_percent(Program *program, Node *operation);
// For an if, while, assert, case, if clause or conditional expression.
void spell_condition(Program *program, Node *holder);
// For an assignment of an operation that takes statements. False for any other.
bool spell_operation_statement(Program *program, Suite *suite, Node *statement);
// The statement that assigns the test's result, or NULL. It may add some that go `before` it.
Node *spell_pattern_test(Program *program, Suite *before, Node *target, const Node *operation);
Node *spell_rest_of_mapping(Forest *forest, const Node *operation);
// A constant container as a node of that kind, with a kid for each item.
Node *spread_constant(Program *program, const Node *constant, NodeKind kind);
