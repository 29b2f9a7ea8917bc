// Runs the instructions of a pattern on symbols. The compiler reorders, threads and copies what
// only moves the stack, so patterns.c reads the tests alone, and this follows the values between.
#pragma once

#include "decompile/flow/flow.h"

// A value that a pattern is about: the subject, or a part of it. Where two ways meet with
// different ones in a slot, that slot holds a third, which stands for `either`.
typedef struct Part {
  struct Part *either[2];
  Node *pattern;      // NULL for one that anything fits
  LIST(Node *) names; // that capture it
} Part;

typedef struct Pile {
  Part *top; // NULL for a value that no pattern is about
  const struct Pile *below;
  uint32_t depth;
} Pile;

// An instruction, and what lies on the stack there from the subject's slot up.
typedef struct {
  uint32_t at;
  const Pile *pile; // NULL where that is nothing
} Cursor;

typedef struct {
  FlowGraph *flow;
  uint32_t handler; // of the pattern's first instruction
  bool is_spoilt;   // the instructions are no pattern's
  Part spare;
} PatternMachine;

static inline Part *cursor_top(Cursor cursor) {
  return cursor.pile ? cursor.pile->top : NULL;
}
static inline uint32_t cursor_depth(Cursor cursor) {
  return cursor.pile ? cursor.pile->depth : 0;
}

// Never NULL.
Part *part_new(PatternMachine *machine);
void cursor_push(PatternMachine *machine, Cursor *cursor, Part *part);
Part *cursor_pop(PatternMachine *machine, Cursor *cursor);
// Over one instruction that only moves the stack or jumps. False if it is at no such.
bool cursor_step(PatternMachine *machine, Cursor *cursor);
// Over all of those.
Cursor cursor_settled(PatternMachine *machine, Cursor cursor);
// The next instruction that does anything, without moving.
const Instr *cursor_peek(PatternMachine *machine, Cursor cursor);
// Moves past it if it is that operation, and gives it. Otherwise NULL. The stack is left as it is.
const Instr *cursor_take(PatternMachine *machine, Cursor *cursor, Op op);
// Where two ways come to do the same, if they do without testing anything more.
bool cursors_meet(PatternMachine *machine, Cursor first, Cursor second, Cursor *met);
