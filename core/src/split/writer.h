// Writes one part: the builder, and the way from the function's variables, labels and handlers to
// the part's own.
#pragma once

#include "rewrite/emit_blocks.h"
#include "split/cutter.h"

// Variables that the function itself does not have.
typedef enum {
  HELPER_RESUME_FNS,
  HELPER_FRAME_VALUES,
  HELPER_PROLOGUE_FLAG,
  HELPER_NAMESPACE,
  HELPER_NULL, // never bound
  HELPER_COUNT
} Helper;

typedef struct {
  Builder *builder;
  Cutter *cutter;
  const Part *part;
  bool is_inner;
  uint32_t *slots; // by the function's variable; NONE until declared
  uint32_t *twins; // the same, for the locals that stand for empty cells
  Indices stack_slots;
  uint32_t helpers[HELPER_COUNT];
} Writer;

const char *helper_name(Helper helper);
const char *stack_parameter_name(Arena *arena, uint32_t number);

// These three declare the variable when it is first asked for.
uint32_t writer_slot(Writer *writer, uint32_t variable);
uint32_t writer_helper(Writer *writer, Helper helper);
uint32_t writer_stack_slot(Writer *writer, uint32_t number);
// For an instruction that starts a block of the part.
Label writer_label(const Writer *writer, uint32_t index);
// Gives what is added next the position and handler of that instruction.
void writer_stand_at(Writer *writer, uint32_t index);
// The site's position, outside every handler.
void writer_stand_between(Writer *writer, const Site *site);

// carry.c: between the stack, with its blocks, and the variables ___stackN.
void state_spill(Writer *writer, const Site *site, const State *state);
void state_restore(Writer *writer, const Site *site, const State *state);
// Loads what a recipe called. / Calls what is on top with the recipe's arguments.
void load_factory(Writer *writer, uint32_t recipe);
void remake_manager(Writer *writer, uint32_t recipe);

// Declares the resume function's parameters and free variables too.
void prologue_write(Writer *writer);
// Leaves the function, by calling `next` or, from an inner head, by returning it.
void handover_write(Writer *writer, const Site *site, const Part *next);
// Makes the two lists that nested breaks fill. An inner head has its caller's.
void lists_open(Writer *writer);
void lists_load(Writer *writer, Helper which);

// nested.c: exchanges the callable of the site's call for the callee's inner head.
void nested_call_prepare(Writer *writer, const Site *site);
void nested_resume_call(Writer *writer, const Site *site);
