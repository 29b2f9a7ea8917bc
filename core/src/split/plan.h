// Which basic blocks each part holds, where it hands over, and what crosses to it.
#pragma once

#include "split/state.h"

// The first part, or the resume function for one successor of a break.
struct Part {
  uint32_t after; // that break; NONE for the first part
  Successor start;
  Indices blocks;
  Indices breaks;      // those where it hands over
  Indices suspensions; // those that it leaves to the driver
  State state;
  uint32_t recovery; // for the hand-over to this part; see recovery.h
};

typedef struct {
  uint32_t first, count;
} PartRange;

struct Plan {
  const Prepared *prepared;
  LIST(Part) parts;
  PartRange *parts_of; // by break
  Indices order;       // of the parts, each after those that it hands over to
  uint32_t *break_at;  // by block: the break that ends it, or NONE
  uint32_t *jump_back; // by block: an instruction that jumps back to it, or NONE
  // What the hand-over adds:
  bool *may_refuse_close; // call/relay.c
  bool keeps_errors;      // driver/driver.h
};

bool plan_make(const Prepared *prepared, Plan *plan);
// The break that a suspension ends in, or NONE.
uint32_t plan_break_after(const Plan *plan, const Suspension *suspension);
