// What the passes of simplify.c share: the function's names, and where each is mentioned.
#pragma once

#include "analysis/variables.h"
#include "base/map.h"
#include "decompile/tree/body.h"

#include <string.h>

// A temporary, or a local that is no cell. Nothing but the function's own statements can change it.
typedef struct {
  bool is_generated; // so its stores may go
  bool is_parameter;
  // From names_count:
  bool is_scoped;      // it is written once, and read only in the rest of that suite
  bool is_taken_apart; // it is used as a list is: indexed, spread, extended or put in another
  uint32_t reads, writes;
} Name;

typedef struct {
  Arena *arena;
  Forest forest;
  Body *body;
  LIST(Name) names;         // the variables by slot, then the temporaries
  Map temporaries;          // to their numbers in `names`
  const Bindings *bindings; // made when first needed
} Simplifier;

// NONE for any other node.
uint32_t name_number(Simplifier *simplifier, const Node *node);
// NULL unless it is a name, and a generated one.
Name *name_if_generated(Simplifier *simplifier, const Node *node);
// False for a tree that is nested too deeply, or that still has a goto.
bool names_count(Simplifier *simplifier);

typedef enum {
  MENTION_READ,
  MENTION_WRITE,       // for certain, once the statement's values are evaluated
  MENTION_INNER_WRITE, // within an expression, and perhaps not at all
  MENTION_OTHER,       // may do either, and must stay as it is
} MentionKind;

typedef struct {
  Node **place;
  Node *parent;
  uint32_t name;
  MentionKind kind;
} Mention;
typedef void MentionVisitor(void *context, const Mention *mention);

// Those under the node's kids. A compound statement's suites are left out.
void mentions_visit(Simplifier *simplifier, Node *node, MentionVisitor *visitor, void *context);
// The same, with its suites.
void mentions_visit_all(Simplifier *simplifier, Node *statement, MentionVisitor *visitor,
                        void *context);

// Whether evaluating it has no effect and cannot fail, and only a store to its name changes it.
bool is_stable(Simplifier *simplifier, const Node *node);
// The same, or a list, tuple or dict of such.
bool is_effectless(Simplifier *simplifier, const Node *node);
// The name that a stable node reads, or NONE.
uint32_t stable_source(Simplifier *simplifier, const Node *node);
// Of a stable node.
Node *stable_copy(Simplifier *simplifier, const Node *node);

// Puts `target = value` before the statement, and gives it.
Node *assign_before(Simplifier *simplifier, Suite *suite, Node *statement, Node *target,
                    Node *value);

enum { SUITE_COUNT = 3 };
// NULL past the last, and for a simple statement.
static inline Suite *suite_of(const Node *statement, unsigned nth) {
  if (!statement->suites || nth >= SUITE_COUNT)
    return NULL;
  Suite *suites[] = {&statement->suites->body, &statement->suites->handlers,
                     &statement->suites->otherwise};
  return suites[nth];
}

// Their array stays as it is.
static inline void forget_kids(Node *node) {
  node->kids.items = NULL;
  node->kids.count = node->kids.capacity = node->room_before = 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// ---- The passes, a file for each ----

void separate_assignments(Simplifier *simplifier);
void dissolve_lists(Simplifier *simplifier);
void propagate_copies(Simplifier *simplifier);
void gather_graph_inputs(Simplifier *simplifier);
void remove_stores(Simplifier *simplifier);
void name_hand_over_flags(Simplifier *simplifier);
void join_dels(Simplifier *simplifier);
void name_temporaries(Arena *arena, Suite *suite);
