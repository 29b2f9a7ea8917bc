// Writes one code object of a split: the builder, and the way from the function's variables, labels
// and handlers to that code's own.
#pragma once

#include "split/plan.h"

// Variables that the function itself does not have.
typedef enum {
  HELPER_RESUME_FNS,
  HELPER_FRAME_VALUES,
  HELPER_PROLOGUE_FLAG,
  HELPER_NAMESPACE,
  HELPER_CAUGHT,
  HELPER_REST,
  HELPER_THROWN,
  HELPER_RESULT,
  HELPER_MISSING,
  // The driver's cells:
  HELPER_PART,
  HELPER_STATE,
  HELPER_ENTRY,
  HELPER_SENT,
  HELPER_ERROR,
  HELPER_COUNT
} Helper;

// A table by block, handler or break that each part fills in afresh, without clearing it.
typedef struct {
  uint32_t stamp, value;
} Stamped;

// What the writers of one function's parts share.
struct Output {
  const Plan *plan;
  const Object **objects; // by part, once it is written
  const Code **codes;     // by part, if the split is described
  Stamped *labels, *handlers, *hands_over;
  uint32_t stamp;
  RecentLists recent;
};

struct Writer {
  Builder *builder;
  const Prepared *prepared;
  Output *output;
  const Part *part; // NULL in the driver's own loop
  bool is_inner;    // an inner head; see call/nested.c
  uint32_t *slots;  // by the function's variable; NONE until declared
  uint32_t *twins;  // the same, for the locals that stand for empty cells; NULL in a head
  uint32_t helpers[HELPER_COUNT];
  Spiller spiller;
  Label converter;       // where the code converts a StopIteration, or NONE
  uint32_t last_handler; // the handler that leads there, or NONE
};

// The writer must stay where it is.
void writer_start(Writer *writer, Builder *builder, Output *output, const Part *part);
// Both add the suffix.
const char *helper_name(const Prepared *prepared, Helper helper);
const char *generated_name(const Prepared *prepared, const char *name);

// These two declare the variable when it is first asked for.
uint32_t writer_slot(Writer *writer, uint32_t variable);
uint32_t writer_helper(Writer *writer, Helper helper);
uint32_t writer_parameter(Writer *writer, const char *generated);
// Names a resume function after its break, and gives it the closure. Its parameters come before.
// `kind` has the flags of a generator or coroutine, if it is to be one.
void writer_declare_resume_function(Writer *writer, uint32_t parameter_count, uint32_t kind);

// For code that suspends, where the function has a handler that converts a StopIteration: gives
// the code one too. / Writes that handler, at the end.
void writer_open_converter(Writer *writer);
void writer_close_converter(Writer *writer);

// For an instruction that starts a block of the part.
Label writer_label(const Writer *writer, uint32_t index);
// Gives what is added next the position and handler of that instruction.
void writer_stand_at(Writer *writer, uint32_t index);
// Its position, or at least a line, outside the function's own handlers.
void writer_stand_between(Writer *writer, uint32_t index);
// A function of that code, whose closure is the function's cells.
void writer_make_function(Writer *writer, const Object *code);

// Where the state carries the frame's dict: stores it in its helper. / Takes over its names.
void namespace_save(Writer *writer, const State *state);
void namespace_adopt(Writer *writer, const State *state);
