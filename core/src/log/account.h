// Reads the lines of a message about a break or an error into its event's Account.
#pragma once

#include "log/events.h"
#include "log/forms.h"

// What the next line that has no form's words is.
typedef enum {
  AWAITS_NOTHING,
  AWAITS_REASON,
  AWAITS_LATER_REASON,
  AWAITS_SOURCE,       // of the last entry of the stack
  AWAITS_INNER_ERROR,  // what a backend raised
  AWAITS_FIRST_FILE,   // of a traceback
  AWAITS_ANY_EXCEPTION // one that is not Dynamo's own
} Awaited;

// Where the reading of a message stands.
typedef struct {
  Awaited awaits;
  bool is_in_stack;   // the user's; a traceback of torch's own has the same lines
  bool is_past_first; // the details that follow are those of a later break
  bool expects_exception;
} AccountState;

// False for a line that adds nothing.
bool account_take(Arena *arena, Event *event, AccountState *state, const FormMatch *line);
// `text` is such as "torch._dynamo.exc.Unsupported: reason". False if it is nothing of the kind.
bool account_take_exception(Arena *arena, Event *event, AccountState *state, Reader text);
// "f (a.py line 3)"
void account_scan_frame(Arena *arena, Reader text, Place *function);
