// What the files of reduce.c share. A rule gives true if it has changed the graph.
#pragma once

#include "decompile/statements/fold.h"

enum { MAX_REDUCED_HEIGHT = 100 };

// ---- reduce.c ----

void stretch_redirect(Stretch *stretch, Stretch *first, Stretch *second);
Node *test_of(const Stretch *stretch);
Node *only_statement(const Stretch *from, const Stretch *stretch);
void replace_last(FlowGraph *flow, Stretch *stretch, Node *statement);

// ---- reduce_choices.c ----

Node *conditions_combined(FlowGraph *flow, NodeKind kind, Node *left, Node *right);
Node *condition_for(FlowGraph *flow, const Stretch *stretch, unsigned side);
bool is_plain_test(const Node *test);
bool guard_pattern(FlowGraph *flow, Stretch *stretch);
bool short_circuit(FlowGraph *flow, Stretch *stretch, unsigned side);
bool choose_condition(FlowGraph *flow, Stretch *stretch);
bool name_constant(FlowGraph *flow, Stretch *stretch);
bool short_circuit_into_value(FlowGraph *flow, Stretch *stretch, unsigned side);
bool choose_value(FlowGraph *flow, Stretch *stretch);

// ---- reduce_loops.c ----

bool filter_comprehension(FlowGraph *flow, Stretch *stretch, unsigned side);
bool loop_comprehension(FlowGraph *flow, Stretch *head);
bool merge_loop_tests(FlowGraph *flow, Stretch *stretch, unsigned side);
