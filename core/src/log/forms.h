// Finds the words of forms.def in a line.
#pragma once

#include "log/lines.h"

typedef enum {
  FORM_NONE,
  // These open a message.
  FORM_ORIGINAL,
  FORM_MODIFIED,
  FORM_INLINING,
  FORM_TRACING,
  FORM_RECOMPILE,
  FORM_BREAK_AT,
  FORM_BREAK_BY_STACK,
  FORM_SKIPPING_BREAK,
  FORM_EXPLAINED_BREAK,
  FORM_ITEM_WARNING,
  FORM_GRAPH,
  FORM_GUARDS,
  FORM_LIMIT,
  FORM_SKIP,
  FORM_WONT_CONVERT,
  FORM_TRACEBACK,
  FORM_EXCEPTION,
  FORM_ENDED,
  // These stand inside one.
  FORM_REASON,
  FORM_EXPLANATION,
  FORM_HINT,
  FORM_CONTEXT,
  FORM_LINK,
  FORM_LATER_BREAK,
  FORM_SKIPPED_FRAME,
  FORM_STACK,
  FORM_FILE,
  FORM_FRAME_SUMMARY,
  FORM_CHAIN,
  FORM_LIMITED_FUNCTION,
  FORM_LAST_GUARD,
  FORM_GUARD_FAILURES,
  FORM_END_OF_GUARDS,
} Form;

// For each byte, a bit for each row whose words start with it.
typedef struct {
  uint64_t opening[256], any[256];
} FormFinder;

typedef struct {
  Form form;
  Reader before, from, after; // the line up to the words, from them on, and after them
} FormMatch;

void forms_prepare(FormFinder *finder);
// The words must come first, but for blanks. Without them, `from` and `after` are the whole text.
FormMatch form_at_start(const FormFinder *finder, Reader text);
// The words may stand behind a prefix.
FormMatch form_anywhere(const FormFinder *finder, Reader text, bool only_openings);
