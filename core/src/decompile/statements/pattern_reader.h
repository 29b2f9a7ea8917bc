// What the files that read a pattern share. Those named take_ or read_ move the cursor past what
// they find, and give false or NULL if it is not there.
#pragma once

#include "decompile/statements/pattern_machine.h"
#include "decompile/tree/build.h"

enum { MAX_DEPTH = 60, MAX_PARTS = 2000 };

typedef struct {
  PatternMachine machine;
  Forest *forest;
  Cursor cursor;         // on the way that fits
  LIST(Cursor) failures; // the ways that do not
  LIST(Part *) parts;    // by the `slot` of the NODE_CAPTURE that holds each one's place
  uint32_t unplaced;     // captures that are not in the pattern yet
  unsigned depth;
} PatternReader;

// ---- patterns.c ----

bool read_pattern(PatternReader *reader, Part *part);

// ---- pattern_operands.c ----

bool pattern_spoil(PatternReader *reader);
const Instr *pattern_take(PatternReader *reader, Op op);
const Instr *pattern_peek(PatternReader *reader);
uint32_t pattern_index_of(const PatternReader *reader, const Instr *instr);
void pattern_settle(PatternReader *reader);
Part *push_part(PatternReader *reader);
Part *pattern_pop(PatternReader *reader);
Node *pattern_place_of(PatternReader *reader, Part *part);
const Object *take_constant(PatternReader *reader);
bool take_count(PatternReader *reader, uint32_t *count);
bool take_operator(PatternReader *reader, const char *symbol);
bool take_branch(PatternReader *reader, Condition wanted, Condition opposite);
bool take_test(PatternReader *reader);
Part *take_found(PatternReader *reader);
bool is_singleton_pattern(const Node *node);
bool is_value_pattern(const Node *node);
Node *take_operand(PatternReader *reader);

// ---- pattern_kinds.c ----

Node *read_closed(PatternReader *reader, const Part *part);
