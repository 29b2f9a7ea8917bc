// The last stage: a run by cause, which is its places, its uncompiled functions and its guards.
#pragma once

#include "log/run.h"

// A line at which breaks happened.
typedef struct {
  Place place;
  const Account *account; // the most telling of its breaks'
  const Account *calls;   // the first that has a stack, or else `account`
  LIST(const char *) other_reasons;
  Effect effect; // the dearest
  uint32_t count, first_break;
  Indices frames, ranks;
} Site;

// The frames of one function that were not compiled, for one cause.
typedef struct {
  const Frame *first;
  uint32_t site; // or NONE
  Indices frames;
} Uncompiled;

// The compilations of one function that one guard caused.
typedef struct {
  const Frame *first;
  const char *guard, *example;
  Indices frames;
} RecompileGroup;

typedef struct {
  const Run *run;
  LIST(Site) sites;                // dearest first
  uint32_t *site_of;               // by break, or NONE
  LIST(Uncompiled) uncompiled;     // worst first
  LIST(RecompileGroup) recompiles; // commonest first
  Indices ranks;
  uint32_t graph_count;
  uint32_t quiet_count; // of frames that were skipped with no cause given
} Causes;

bool causes_find(Arena *arena, const Run *run, Causes *causes);

// The source line, or NULL.
const char *site_text(const Site *site);
// For a site in a library, the innermost call that led there from the user's code. Otherwise NULL.
const StackEntry *site_user_line(const Site *site);
