// Lists and tuples that are not built yet, and what Python's operations do to them.
#pragma once

#include "decompile/simplify/names.h"

typedef struct Sequence Sequence;

// One of the two. A value is a constant, or a temporary that is assigned once.
typedef struct {
  const Node *value;
  Sequence *sequence;
} Item;

struct Sequence {
  NodeKind kind;
  const Item *items; // never changed, but replaced
  uint32_t count;
  const char *stem; // of the temporary that held it first, if that has one
  Temporary *built; // what holds it once it has escaped; its items then mean nothing
};

typedef struct {
  Sequence *sequence;
  Sequence before;
} Change;

typedef struct {
  Simplifier *simplifier;
  uint32_t first_fresh;     // the names from here on were made to hold items
  LIST(Sequence *) by_name; // NULL for a name that holds none
  LIST(Change) changes;
} Lists;

// Those that give false have changed nothing: they cannot tell what Python would do.

// The sequence that a name holds, built or not. Otherwise NULL.
Sequence *sequence_named(Lists *lists, const Node *node);
bool sequence_bind(Lists *lists, const Node *name, Sequence *sequence);
// For such a name, with any number of indices after it.
bool item_named(Lists *lists, const Node *node, Item *item);
// The same, also for slices, and for displays of items.
bool item_of(Lists *lists, const Node *node, Item *item);
bool is_constant_key(const Node *key);

// Assigns to an item or a slice, or with NULL deletes it.
bool sequence_store(Lists *lists, const Node *subscript, const Item *item);
// Appends the item, or all that it holds.
bool sequence_add(Lists *lists, const Node *list, Item item, bool extends);

// To be called before a sequence is changed.
bool sequence_remember(Lists *lists, Sequence *sequence);
// Takes back all but the first `count` changes.
void sequences_undo(Lists *lists, uint32_t count);
