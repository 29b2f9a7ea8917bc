#include "log/account.h"

enum { MAX_HINTS = 50, MAX_STACK = 64 };

void account_scan_frame(Arena *arena, Reader text, Place *function) {
  Place found = {.name = text_copy_before(arena, &text, " (")};
  if (found.name && text_scan_place(arena, text, " line ", &found))
    *function = found;
}

// ---- The user's stack ----

// Of a very deep stack, the innermost calls are kept.
static void add_entry(Arena *arena, Account *account, Place place) {
  StackEntry *entries = account->stack.items;
  if (account->stack.count == MAX_STACK)
    memmove(entries, entries + 1, --account->stack.count * sizeof *entries);
  (void)APPEND(arena, account->stack, (StackEntry){place});
}

// `a.py", line 3, in f` of a traceback, or `a.py, line 3 in f>` of a FrameSummary.
static bool take_entry(Arena *arena, Account *account, const FormMatch *line) {
  bool is_summary = line->form == FORM_FRAME_SUMMARY;
  Reader text = text_trimmed(line->after);
  Place place = {text_copy_before(arena, &text, is_summary ? ", line " : "\", line ")};
  int64_t number;
  if (!place.file || !scan_integer(&text, 0, INT32_MAX, &number))
    return false;
  place.line = (int32_t)number;
  text.size -= is_summary && reader_left(&text) && text.bytes[text.size - 1] == '>';
  scan_text(&text, ",");
  place.name = scan_text(&text, "in") ? text_copy(arena, text) : "";
  add_entry(arena, account, place);
  return true;
}

// ---- Reasons ----

// The first words may only announce the reason, which then has a line of its own.
static void take_reason(Arena *arena, Account *account, AccountState *state, Reader text) {
  account->skips_frame |=
      text_mentions(text, "Skipping the function") || text_mentions(text, "Skipping the frame");
  account->skips_rest |= text_mentions(text, "skipping the rest of the function");
  if (text_mentions(text, "Encountered graph break") ||
      text_mentions(text, "Graph break encountered") || scan_blanks(&text))
    state->awaits = AWAITS_REASON;
  else
    account->reason = text_copy(arena, text);
}

static void forget_details(Account *account) {
  account->explanation = account->context = account->link = account->later_reason = NULL;
  account->hints.count = 0;
}

// Of a chain of breaks the first is the reason. Of any other chain, the last exception counts.
bool account_take_exception(Arena *arena, Event *event, AccountState *state, Reader text) {
  Account *account = event->account;
  Reader type = scan_word(&text, ".");
  while (scan_past(&type, "."))
    continue;
  const char *name = text_copy(arena, type);
  if (!name || *name < 'A' || *name > 'Z' || peek_byte(&text) != ':')
    return false;
  text.at++;
  Fate fate = fate_of_exception(name, text);
  const char *message = text_copy(arena, text);
  if (!message || (fate == FATE_UNKNOWN && event->fate == FATE_UNKNOWN && !account->reason))
    return message != NULL;
  bool has_reason = account->reason && !account->is_reason_vague;
  bool is_break =
      event->kind == EVENT_BREAK || (event->fate == FATE_STOPPED && fate == FATE_STOPPED);
  *state = (AccountState){.is_past_first = has_reason && is_break};
  if (state->is_past_first || fate == FATE_UNKNOWN) {
    if (fate == FATE_STOPPED && !strstr(or_empty(account->reason), message))
      account->later_reason = message;
    return true;
  }
  forget_details(account);
  event->fate = fate;
  account->is_reason_vague = false;
  account->reason = fate == FATE_FAILED ? arena_printf(arena, "%s: %s", name, message) : message;
  if (text_mentions(text, "' raised:"))
    state->awaits = AWAITS_INNER_ERROR;
  return true;
}

// ---- Lines ----

// An exception that is not Dynamo's own, such as an AssertionError, says why a frame failed.
static bool looks_like_exception(Reader text) {
  Reader type = scan_word(&text, ".");
  return (peek_byte(&text) == ':' || scan_blanks(&text)) &&
         (text_mentions(type, "Error") || text_mentions(type, "Exception"));
}

static bool take_free_text(Arena *arena, Event *event, AccountState *state, Reader text) {
  Account *account = event->account;
  Awaited awaited = state->awaits;
  if (scan_blanks(&text)) {
    state->awaits = awaited == AWAITS_SOURCE ? AWAITS_NOTHING : awaited;
    return false;
  }
  if (awaited == AWAITS_ANY_EXCEPTION && !looks_like_exception(text))
    return false;
  state->awaits = AWAITS_NOTHING;
  if (awaited == AWAITS_REASON || (awaited == AWAITS_ANY_EXCEPTION && !account->reason))
    account->reason = text_copy(arena, text);
  else if (awaited == AWAITS_LATER_REASON)
    account->later_reason = text_copy(arena, text);
  else if (awaited == AWAITS_SOURCE)
    account->stack.items[account->stack.count - 1].text = text_copy(arena, text);
  else if (awaited == AWAITS_INNER_ERROR)
    account->reason =
        arena_printf(arena, "%s %s", or_empty(account->reason), or_empty(text_copy(arena, text)));
  return awaited != AWAITS_NOTHING;
}

static void take_detail(Arena *arena, Account *account, const FormMatch *line) {
  const char *text = text_copy(arena, line->after);
  if (line->form == FORM_EXPLANATION && !account->explanation)
    account->explanation = text;
  else if (line->form == FORM_HINT && account->hints.count < MAX_HINTS)
    (void)APPEND(arena, account->hints, text);
  else if (line->form == FORM_CONTEXT)
    account->context = text;
  else if (line->form == FORM_LINK)
    account->link = text;
}

static void take_limited_function(Arena *arena, Reader text, Place *function) {
  function->name = text_copy_before(arena, &text, "' (");
  if (function->name)
    text_scan_place(arena, text, ":", function);
}

bool account_take(Arena *arena, Event *event, AccountState *state, const FormMatch *line) {
  Account *account = event->account;
  Reader rest = line->after;
  switch (line->form) {
  case FORM_REASON:
    if (!account->reason)
      take_reason(arena, account, state, rest);
    return true;
  case FORM_CONTEXT:
    if (scan_past(&rest, "frame skipped: ") || scan_past(&rest, "Skipping frame "))
      account_scan_frame(arena, rest, &event->function);
    // fall through
  case FORM_EXPLANATION:
  case FORM_HINT:
  case FORM_LINK:
    if (!state->is_past_first)
      take_detail(arena, account, line);
    return true;
  case FORM_LATER_BREAK:
    *state = (AccountState){AWAITS_LATER_REASON, .is_past_first = true};
    return true;
  case FORM_SKIPPED_FRAME:
    account_scan_frame(arena, rest, &event->function);
    return true;
  case FORM_STACK:
  case FORM_BREAK_BY_STACK:
    // A break's exception repeats the end of the stack that its message began with.
    if (event->kind != EVENT_BREAK)
      account->stack.count = 0;
    state->is_in_stack = !account->stack.count;
    state->awaits = AWAITS_NOTHING;
    return true;
  case FORM_FILE:
  case FORM_FRAME_SUMMARY:
    if (state->is_in_stack) {
      bool has_source = take_entry(arena, account, line) && line->form == FORM_FILE;
      state->awaits = has_source && account->stack.count ? AWAITS_SOURCE : AWAITS_NOTHING;
    }
    return true;
  case FORM_CHAIN:
    *state = (AccountState){.is_past_first = state->is_past_first, .expects_exception = true};
    return true;
  case FORM_LIMITED_FUNCTION:
    take_limited_function(arena, rest, &event->function);
    return true;
  case FORM_LAST_GUARD:
    return APPEND(arena, event->lines, rest);
  default:
    return take_free_text(arena, event, state, line->from);
  }
}
