// The fourth stage: events put together as a run, which is frames and their breaks. frames.c finds
// each event's frame, fates.c says what became of it, and resumes.c which frames go on from it.
#pragma once

#include "log/events.h"
#include "rewrite/scope.h"

// What a break did to its frame, cheapest first.
typedef enum {
  EFFECT_UNKNOWN,
  EFFECT_RESUMED,
  EFFECT_REST_SKIPPED,
  EFFECT_SKIPPED,
  EFFECT_STOPPED
} Effect;

typedef struct {
  const Account *account;
  Place place;    // its `name` is that of the function which holds the line, if the log shows it
  uint32_t frame; // or NONE
  int32_t rank;
  Effect effect;
  uint32_t attempt;
} GraphBreak;

typedef enum { BRANCH_NONE, BRANCH_TRUE, BRANCH_FALSE } Branch;

// A resume function that a frame's new code can call.
typedef struct {
  const char *global; // NULL if it has none, or the log does not show it
  Branch branch;
  Indices frames; // its compilations
} ResumeLink;

// What the log has told of a frame, from which its fate follows.
typedef struct {
  uint32_t kinds;     // a bit for each EventKind
  uint32_t attempt;   // the last
  Fate fate;          // where it is stated
  bool is_listed;     // its start is a heading, so any new code would have one too
  bool is_passed;     // the log has gone on to another frame
  bool is_broken_off; // a break left it as an exception, but the trace does not say where to
  bool tells_every_skip;
} Told;

// One compilation of one function, or one listing of plain `dis`.
typedef struct {
  CompileId id;
  int32_t rank;
  uint32_t run;    // of its rank
  uint32_t series; // frames with the same share their ids: a stream's, between two resets
  Place function;
  const char *source_name;
  const Object *original, *modified; // either may be NULL
  TextLines recompile, graph, guards;
  uint32_t last_break; // or NONE
  Told told;
  Fate fate;
  const char *cause; // why it was not compiled
  uint32_t caller;   // the frame that hands over to this resume frame, or NONE
  LIST(ResumeLink) resumes;
} Frame;

typedef struct {
  LIST(Frame) frames;
  LIST(GraphBreak) breaks;
  uint32_t run_count; // the most that any rank has
} Run;

// `codes` has each section's code, or NULL.
void run_gather_frames(Arena *arena, const Events *events, const Streams *streams,
                       const Object *const *codes, Run *run);
void run_settle_fates(Arena *arena, const Version *version, Run *run);
void run_link_resumes(Arena *arena, Scope *scope, Run *run);

// The words of the reports. That of EFFECT_UNKNOWN is NULL.
const char *fate_word(Fate fate);
const char *effect_word(Effect effect);

static inline bool frame_had(const Frame *frame, EventKind kind) {
  return frame->told.kinds >> kind & 1;
}

// Whichever listing stands for it, or NULL.
static inline const Object *frame_code(const Frame *frame) {
  return frame->original ? frame->original : frame->modified;
}

// These ask its new code, if it has any.
bool frame_calls_graph(const Frame *frame);
uint32_t frame_resume_count(const Frame *frame);
// The line of the frame's own function on which that break happened, or -1.
int32_t frame_break_line(Arena *arena, const Frame *frame, const GraphBreak *graph_break);
