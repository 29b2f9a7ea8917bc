// The hand-over by a driver. The function's locals become cells of the head, which is a loop that
// calls one part at a time. Each part is a closure over those cells, and names the next:
//
//     ___part = 0
//     while True:
//         ___result = <part number ___part>()
//         if ___part is unbound:  return ___result
//         if ___entry == k:       ___sent = yield ___result     # one for each yield or await
//
// What is on the stack crosses in the tuple ___state. A part empties these cells of the driver's
// own as it starts, so each object has exactly the owners that it had in the unsplit function, and
// is freed at the same moment.
//
// Where a handler waits for the next entry, ___error is None until that entry has taken over. The
// driver puts there what is thrown in or arrives meanwhile, and the entry raises it.
#pragma once

#include "split/writer.h"

// share.c: makes cells of the locals.
bool share_locals(Prepared *prepared);

// loop.c
const Object *driver_write(Arena *arena, Output *output, const Code **kept);

// ---- entries.c: the places where a part is entered ----

// Its number in ___entry. Suspension N is N + 1, and 0 is the start of the part.
typedef struct {
  uint32_t number;
  uint32_t next;     // the instruction that it goes on at
  uint32_t recovery; // the instruction whose handler gets ___error, or NONE if it expects none
} Entry;

Entry entry_of_part(const Part *part);
// Where a part goes on if its suspension raises.
Entry entry_in_suspension(const Prepared *prepared, const Suspension *suspension);
// Where it goes on otherwise. That is the same entry, unless a manager has just been entered.
Entry entry_after_suspension(const Prepared *prepared, const Suspension *suspension);
const Suspension *suspension_of_entry(const Prepared *prepared, uint32_t number);
// Fills in the plan's `keeps_errors`.
bool entries_plan(Plan *plan);

// ---- cells.c: the driver's own cells ----

// Those that the function needs come before its own in each closure.
bool needs_cell(const Plan *plan, Helper helper);
void declare_cells(Writer *writer, uint8_t kind);
void cell_load(Writer *writer, Helper helper);
void cell_store(Writer *writer, Helper helper);
void cell_delete(Writer *writer, Helper helper);
void cell_store_number(Writer *writer, Helper helper, uint32_t number);
void cell_store_none(Writer *writer, Helper helper);

// Goes by the number in a cell, which must be one of `numbers`. They ascend.
typedef struct {
  Writer *writer;
  Helper cell;
  const Purpose *purpose;
  void (*write_case)(void *context, uint32_t number); // it must not fall through
  void *context;
} Switch;
void switch_write(const Switch *how, const uint32_t *numbers, uint32_t count);

// ---- state_tuple.c ----

// How many values ___state holds. With none, it stays unbound.
uint32_t state_size(const State *state);
// Moves the stack, and any variable that is no cell, into ___state.
void state_pack(Writer *writer, const State *state);
// Copies them back, and leaves ___state as it is.
void state_unpack(Writer *writer, const State *state);
// Pushes one value of ___state.
void state_load(Writer *writer, uint32_t index);
