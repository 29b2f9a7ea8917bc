// Cuts functions into heads and resume functions. One function goes through these stages, and each
// takes the result of the one before as a constant:
//
//   obstacles.c  finds the points that can be split                      Candidate
//   prepare.c    rewrites the code until the state can cross each break  Prepared
//   plan.c       decides what each part holds, and what crosses to it    Plan
//   part.c       writes each part, with a hand-over from call/ or driver/
//   summary.c    describes the result for a report                       Split
#pragma once

#include "code/generated_names.h"
#include "format/functions.h"
#include "rewrite/passes.h"
#include "split/like/release.h"

// The statement of an `--around` template that stands for the breaking instruction.
#define TEMPLATE_PLACEHOLDER "BREAK"

#define RELAY_NAME "__relay"

// By default the driver is used for what suspends. An async generator always has it.
typedef enum { HAND_OVER_DEFAULT, HAND_OVER_CALL, HAND_OVER_DRIVER } HandOverChoice;

typedef struct {
  HandOverChoice hand_over;
  const Release *like; // the PyTorch release to follow, or NULL
  bool reenter;        // leave and enter `with` blocks again, instead of carrying their exits
  bool nested;         // split through calls of functions that hold a break
  bool graph_call;     // move the straight-line code before a break into __compiled_fn_N
  const char *guard;   // a global to call when the breaking instruction raises, or NULL
  const Code *around;  // a template to splice around the breaking instruction, or NULL
  PassSet passes;      // run before the split, beside those that it needs
} SplitOptions;

typedef struct {
  const Module *module;
  const Functions *functions;
  Scope *scope;
  SplitOptions options;
} SplitSubject;

// ---- Where to break ----

typedef struct {
  uint32_t offset;
  int32_t line; // -1 for none
  bool is_marker;
  const char *refusal;        // NULL if it can be split
  const char *dynamo_refusal; // why TorchDynamo would not resume here, or NULL
} Point;
typedef LIST(Point) Points;

// In order of offset. A function that cannot be split has points too, each with the reason.
bool points_find(Arena *arena, const SplitSubject *subject, uint32_t function, Points *points);
// A call with no arguments to something named graph_break.
bool is_marker(const Stacks *stacks, uint32_t index);
#define MARKER_NAME "graph_break"
// Why no point of such a code object can be split, or NULL.
const char *split_refusal_of_kind(const CodeHeader *header);
// The instruction at that offset, or the one whose EXTENDED_ARG is there, or NONE.
uint32_t instruction_at(const Code *decoded, uint32_t offset);

// ---- The split ----

typedef struct {
  uint32_t function, offset;
} Location;
typedef LIST(Location) Locations;

typedef struct {
  Location at;
  const char *reason;
} Refusal;

typedef enum {
  CROSSES_AS_ARGUMENT,
  CROSSES_IF_BOUND, // as an argument, with a stand-in when it is NULL or unbound
  CROSSES_IN_CLOSURE,
  CROSSES_IN_STATE, // in the tuple that the driver passes on
  CROSSES_REBUILT,  // the prologue makes it again: a NULL, lasti, or a block
} CrossingWay;

// One thing that lives across a break.
typedef struct {
  CrossingWay way;
  uint32_t stack_index;  // from the bottom; NONE for a variable
  const char *what;      // in words
  const char *parameter; // the parameter or free variable that receives it, or NULL
} Crossing;

// Reports call each code object of a split a piece: the parts, and the helpers beside them.
typedef enum {
  PIECE_WHOLE, // a function that has no break
  PIECE_HEAD,
  PIECE_INNER_HEAD, // the head that a caller's nested break runs: it returns its state
  PIECE_RESUME,
  PIECE_GRAPH,
  PIECE_START, // where the head is a driver, the part that runs up to the first break
} PieceKind;

typedef struct {
  PieceKind kind;
  const Code *code; // instruction N of it is instruction N of `object`
  const Object *object;
  Indices calls; // the pieces that it hands over to
  // For a resume function:
  uint32_t break_offset, resume_offset;
  bool jumped;     // it continues at the break's jump target
  uint32_t callee; // the function that its prologue resumes first, or NONE
  LIST(Crossing) crossings;
} Piece;

typedef struct {
  uint32_t function;
  const char *hand_over, *hand_over_reason; // see hand_over.h
  const char *idle_graph_call;              // see graph_call.h
  Indices breaks;                           // offsets, each moved to the end of its group
  LIST(Piece) pieces; // the head, then the others in the order of their breaks
} Split;

typedef struct {
  const Object *root;
  LIST(Split) splits;     // for the functions that `described` names
  LIST(Refusal) refusals; // these breaks were left out; the others were made
} SplitResult;

#define DESCRIBE_ALL (NONE - 1)

// `described` is a function, NONE or DESCRIBE_ALL. Functions without a break get the passes alone.
// All that it emits is verified. False only for an error; a refusal is none.
bool split_module(Arena *arena, const SplitSubject *subject, const Location *breaks, size_t count,
                  uint32_t described, SplitResult *result);

// The first of the breaks, which have been split, at which TorchDynamo would not resume; or NULL.
const Location *first_unlike_dynamo(Arena *arena, const SplitSubject *subject,
                                    const Locations *breaks, const char **verdict);
