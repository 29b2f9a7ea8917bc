// Finds the frame that each event is about: by its id where it has one, and otherwise by its name
// and its place in the stream. An event that its frame cannot have twice shows that the ids have
// started again.
#include "log/run.h"

#include "log/names.h"

// A backend may compile other frames between a frame's two listings, but not more than this.
enum { MAX_DISTANCE = 256 };

typedef struct {
  uint32_t series, run;
  uint32_t current;    // the frame that began last, or NONE
  uint32_t last_break; // or NONE
} StreamState;

typedef struct {
  Arena *arena;
  Run *run;
  const Streams *streams;
  const Object *const *codes;
  StreamState *states;
  Index by_id, run_counts;
  uint32_t series_count;
} Gatherer;

static Frame *frame_at(const Gatherer *gatherer, uint32_t number) {
  return number == NONE ? NULL : &gatherer->run->frames.items[number];
}

static const GraphBreak *break_at(const Gatherer *gatherer, uint32_t number) {
  return number == NONE ? NULL : &gatherer->run->breaks.items[number];
}

static Place place_of(const Account *account) {
  if (!account->stack.count)
    return account->place;
  Place innermost = account->stack.items[account->stack.count - 1].place;
  bool is_elsewhere = account->place.file && (account->place.line != innermost.line ||
                                              !strings_equal(account->place.file, innermost.file));
  return is_elsewhere ? account->place : innermost;
}

static bool is_same_place(Place a, Place b) {
  return a.line == b.line && strings_equal(a.file, b.file);
}

// ---- New frames and new runs ----

static void start_series(Gatherer *gatherer, uint32_t stream) {
  uint32_t *last = index_entry(gatherer->arena, &gatherer->run_counts, "%d",
                               gatherer->streams->items[stream].rank);
  if (!last)
    return;
  *last = *last == NONE ? 0 : *last + 1;
  gatherer->states[stream].series = gatherer->series_count++;
  gatherer->states[stream].run = *last;
  if (*last >= gatherer->run->run_count)
    gatherer->run->run_count = *last + 1;
}

static uint32_t add_frame(Gatherer *gatherer, const Event *event) {
  StreamState *state = &gatherer->states[event->stream];
  if (state->series == NONE)
    start_series(gatherer, event->stream);
  Frame frame = {event->id,     gatherer->streams->items[event->stream].rank,
                 state->run,    state->series,
                 {.line = -1},  .last_break = NONE,
                 .caller = NONE};
  if (state->current != NONE)
    frame_at(gatherer, state->current)->told.is_passed = true;
  if (!APPEND(gatherer->arena, gatherer->run->frames, frame))
    return NONE;
  return state->current = gatherer->run->frames.count - 1;
}

static bool has_got_to(const Frame *frame, EventKind kind) {
  uint32_t from_there = ((2U << EVENT_END) - 1) & ~((1U << kind) - 1);
  return (frame->told.kinds & from_there) || frame->told.fate;
}

static bool is_branching(const Account *account) {
  return !account->reason || text_mentions(text_of_string(account->reason), "branching");
}

// After a break Dynamo makes another attempt. Only after a branch does it go straight on, where a
// second break can make it give up.
static bool is_second_break(const Gatherer *gatherer, const Frame *frame, const Event *event) {
  const GraphBreak *last = break_at(gatherer, frame->last_break);
  const Account *account = event->account;
  if (account->is_reason_vague || !last || last->account->is_warning)
    return account->is_reason_vague && last && last->account->skips_frame;
  bool gives_up = account->skips_frame || account->skips_rest;
  return event->attempt <= last->attempt &&
         !(gives_up && is_branching(last->account) && !last->account->skips_frame);
}

static bool starts_again(const Gatherer *gatherer, uint32_t number, const Event *event) {
  const Frame *frame = frame_at(gatherer, number);
  switch (event->kind) {
  case EVENT_RECOMPILE:
  case EVENT_START:
  case EVENT_NEW_CODE:
    return has_got_to(frame, event->kind);
  case EVENT_END:
    return frame_had(frame, EVENT_END);
  case EVENT_BREAK:
    // Where the log shows each frame's start, that has told already.
    return !frame_had(frame, EVENT_START) &&
           (frame->told.is_passed || is_second_break(gatherer, frame, event));
  case EVENT_GRAPH:
  case EVENT_GUARDS:
    return frame_had(frame, EVENT_GUARDS) && !frame_had(frame, EVENT_START);
  case EVENT_MENTION: // one that has a name says that tracing starts
    return event->function.name && frame->function.name && !event->attempt &&
           (frame->told.is_passed || !is_same_place(frame->function, event->function));
  default:
    return false;
  }
}

static uint32_t *id_entry(Gatherer *gatherer, const Event *event) {
  return index_entry(gatherer->arena, &gatherer->by_id, "%u %d %d %d",
                     gatherer->states[event->stream].series, event->id.autograd, event->id.function,
                     event->id.compilation);
}

static uint32_t frame_by_id(Gatherer *gatherer, const Event *event) {
  if (gatherer->states[event->stream].series == NONE)
    start_series(gatherer, event->stream);
  uint32_t *number = id_entry(gatherer, event);
  if (number && *number != NONE && starts_again(gatherer, *number, event)) {
    start_series(gatherer, event->stream);
    number = id_entry(gatherer, event);
  }
  if (number && *number == NONE)
    *number = add_frame(gatherer, event);
  return number ? *number : NONE;
}

// ---- Events without an id ----

static uint32_t frame_awaiting_code(const Gatherer *gatherer, const Event *event) {
  uint32_t series = gatherer->states[event->stream].series, count = gatherer->run->frames.count;
  for (uint32_t i = count; i-- > 0 && count - i < MAX_DISTANCE;) {
    const Frame *frame = frame_at(gatherer, i);
    if (frame->series == series && !has_got_to(frame, EVENT_NEW_CODE) &&
        frame->function.line == event->function.line &&
        strings_equal(frame->function.name, event->function.name))
      return i;
  }
  return NONE;
}

// An error's own stack starts in its frame.
static const char *name_told_by(const Event *event) {
  const Account *account = event->account;
  if (event->function.name || event->kind != EVENT_ERROR || !account->stack.count)
    return event->function.name;
  return account->stack.items[0].place.name;
}

static bool is_ending_of(const Gatherer *gatherer, const Frame *frame, const Event *event) {
  const char *name = name_told_by(event);
  const GraphBreak *last = break_at(gatherer, frame->last_break);
  if (frame->told.fate == FATE_LIMIT)
    return event->kind == EVENT_ERROR && event->fate == FATE_LIMIT;
  if (event->fate == FATE_LIMIT)
    return !has_got_to(frame, EVENT_START) && strings_equal(frame->function.name, name);
  if (frame->told.fate > FATE_COMPILED && event->course == ERROR_WAS_SUPPRESSED)
    return is_same_place(frame->function, event->function); // a capture has told of it already
  if (frame->function.name)
    return !has_got_to(frame, EVENT_GUARDS) &&
           (name ? strings_equal(frame->function.name, name) : !has_got_to(frame, EVENT_NEW_CODE));
  if (has_got_to(frame, EVENT_GUARDS))
    return false;
  return !last || strings_equal(last->place.name, name) ||
         is_same_place(last->place, place_of(event->account));
}

static bool is_about(const Gatherer *gatherer, const Frame *frame, const Event *event) {
  switch (event->kind) {
  case EVENT_START:
    return !has_got_to(frame, EVENT_START) &&
           strings_equal(frame->function.name, event->function.name);
  case EVENT_MENTION:
    return !has_got_to(frame, EVENT_NEW_CODE) &&
           strings_equal(frame->function.name, event->function.name);
  case EVENT_BREAK:
    return frame->function.name && !has_got_to(frame, EVENT_NEW_CODE) &&
           (frame->told.is_listed || frame->last_break == NONE) && !frame_had(frame, EVENT_LISTING);
  case EVENT_GRAPH:
    return !has_got_to(frame, frame->told.is_listed ? EVENT_NEW_CODE : EVENT_GRAPH);
  case EVENT_GUARDS:
    return !has_got_to(frame, EVENT_GUARDS);
  case EVENT_VERDICT:
  case EVENT_ERROR:
    return !frame_had(frame, EVENT_LISTING) && is_ending_of(gatherer, frame, event);
  default:
    return false;
  }
}

// A break that names no frame, and follows none, has none.
static uint32_t frame_without_id(Gatherer *gatherer, const Event *event) {
  uint32_t current = gatherer->states[event->stream].current;
  uint32_t awaiting = event->kind == EVENT_NEW_CODE ? frame_awaiting_code(gatherer, event) : NONE;
  if (awaiting != NONE)
    return awaiting;
  if (current != NONE && is_about(gatherer, frame_at(gatherer, current), event))
    return current;
  if (event->kind == EVENT_BREAK && !event->function.name)
    return NONE;
  // Dynamo turns a generator away before it gives it an id, and says so under TORCH_LOGS=+dynamo.
  if (event->course == ERROR_WAS_SUPPRESSED && event->fate == FATE_STOPPED &&
      !event->account->stack.count)
    return NONE;
  return add_frame(gatherer, event);
}

// ---- What an event tells ----

// One break can be told of twice: by a warning, by a later attempt, or again as the cause of a
// skip.
static const Account *merged(Arena *arena, const Account *earlier, const Account *later) {
  bool is_later_better = !later->is_reason_vague || !earlier->reason;
  Account *both = arena_copy(arena, is_later_better ? later : earlier, 1, sizeof *both);
  if (!both)
    return later;
  if (!both->stack.count)
    both->stack = (is_later_better ? earlier : later)->stack;
  both->skips_frame = earlier->skips_frame || later->skips_frame;
  both->is_warning = false;
  return both;
}

// A warning that has lost its stack is about the break that follows it.
static bool repeats(const GraphBreak *last, const GraphBreak *fresh) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list that has a count has items
  bool is_warning = last->account->is_warning;
  bool is_there = is_same_place(last->place, fresh->place) || (is_warning && !last->place.file);
  return is_there && (last->frame == NONE ? is_warning : last->frame == fresh->frame);
}

static void add_break(Gatherer *gatherer, const Event *event, uint32_t number) {
  Run *run = gatherer->run;
  StreamState *state = &gatherer->states[event->stream];
  Frame *frame = frame_at(gatherer, number);
  GraphBreak fresh = {event->account, place_of(event->account), number,
                      gatherer->streams->items[event->stream].rank, .attempt = event->attempt};
  uint32_t earlier = frame && frame->last_break != NONE ? frame->last_break : state->last_break;
  bool is_repeat = earlier != NONE && repeats(&run->breaks.items[earlier], &fresh);
  if (is_repeat) {
    GraphBreak *last = &run->breaks.items[earlier];
    fresh.account = merged(gatherer->arena, last->account, fresh.account);
    fresh.place = place_of(fresh.account);
    *last = fresh;
  } else if (!APPEND(gatherer->arena, run->breaks, fresh)) {
    return;
  }
  state->last_break = is_repeat ? earlier : run->breaks.count - 1;
  if (frame)
    frame->last_break = state->last_break;
}

static void state_fate(Frame *frame, Fate fate, const char *cause) {
  if (fate > frame->told.fate || (fate == frame->told.fate && !frame->cause)) {
    frame->told.fate = fate;
    frame->cause = cause;
  }
}

static void take_verdict(Frame *frame, const Event *event) {
  const char *cause = event->account->reason;
  bool is_idle = text_mentions(text_of_string(cause), "no content in function call");
  state_fate(frame, event->fate, is_idle ? NULL : cause);
  if (!frame->recompile.count)
    frame->recompile = event->lines;
}

static void take_error(Gatherer *gatherer, const Event *event, uint32_t number) {
  Frame *frame = frame_at(gatherer, number);
  const Account *account = event->account;
  if (event->fate != FATE_STOPPED) {
    bool is_untold = event->fate == FATE_UNKNOWN && event->course == ERROR_LEFT_FRAME;
    if (!is_untold && !(frame->told.fate && frame->cause && event->course == ERROR_LEFT_FRAME))
      state_fate(frame, event->fate == FATE_LIMIT ? FATE_LIMIT : FATE_FAILED, account->reason);
    return;
  }
  const GraphBreak *last = break_at(gatherer, frame->last_break);
  bool is_told = frame->told.is_broken_off ||
                 (last && last->account->skips_frame && !last->account->is_reason_vague);
  if (!is_told)
    add_break(gatherer, event, number);
  if (event->course == ERROR_LEFT_FRAME)
    frame->told.is_broken_off = true;
  else
    state_fate(frame, event->course == ERROR_WAS_RAISED ? FATE_STOPPED : FATE_SKIPPED, NULL);
}

static void add_lines(Arena *arena, TextLines *lines, const TextLines *more) {
  if (!lines->count) {
    *lines = *more;
    return;
  }
  for (uint32_t i = 0; i < more->count; i++)
    (void)APPEND(arena, *lines, more->items[i]);
}

static void take_name(Frame *frame, const Event *event) {
  if (frame->function.name)
    return;
  if (event->function.name)
    frame->function = event->function;
  else if (name_told_by(event))
    frame->function = (Place){event->account->stack.items[0].place.file, name_told_by(event), -1};
}

static void take_event(Gatherer *gatherer, const Event *event, uint32_t number) {
  Frame *frame = frame_at(gatherer, number);
  const Object *code = event->section == NONE ? NULL : gatherer->codes[event->section];
  take_name(frame, event);
  frame->told.kinds |= 1U << event->kind;
  frame->told.attempt = event->attempt > frame->told.attempt ? event->attempt : frame->told.attempt;
  switch (event->kind) {
  case EVENT_START:
  case EVENT_LISTING:
    frame->original = code;
    frame->told.is_listed = event->kind == EVENT_START && event->section != NONE;
    break;
  case EVENT_NEW_CODE:
    frame->modified = code;
    break;
  case EVENT_RECOMPILE:
    add_lines(gatherer->arena, &frame->recompile, &event->lines);
    break;
  case EVENT_GRAPH:
    add_lines(gatherer->arena, &frame->graph, &event->lines);
    break;
  case EVENT_GUARDS:
    add_lines(gatherer->arena, &frame->guards, &event->lines);
    break;
  case EVENT_BREAK:
    if (frame->told.fate != FATE_LIMIT)
      add_break(gatherer, event, number);
    break;
  case EVENT_END:
    state_fate(frame, event->fate, NULL);
    frame->told.tells_every_skip = event->tells_every_skip;
    break;
  case EVENT_VERDICT:
    take_verdict(frame, event);
    break;
  case EVENT_ERROR:
    take_error(gatherer, event, number);
    break;
  case EVENT_MENTION:
    break;
  }
}

// A trace does not name a frame that reached the limit, but an earlier compilation has its name.
static void share_names(Arena *arena, Run *run) {
  Index named = {0};
  for (int round = 0; round < 2; round++)
    for (uint32_t i = 0; i < run->frames.count; i++) {
      Frame *frame = &run->frames.items[i];
      bool has_name = frame->function.name != NULL;
      if (!id_is_known(frame->id) || has_name != (round == 0))
        continue;
      uint32_t *other = index_entry(arena, &named, "%u %d", frame->series, frame->id.function);
      if (other && has_name)
        *other = i;
      else if (other && *other != NONE)
        frame->function = run->frames.items[*other].function;
    }
  for (uint32_t i = 0; i < run->frames.count; i++)
    run->frames.items[i].source_name = name_in_source(arena, run->frames.items[i].function.name);
}

void run_gather_frames(Arena *arena, const Events *events, const Streams *streams,
                       const Object *const *codes, Run *run) {
  Gatherer gatherer = {arena, run, streams, codes, NEW(arena, StreamState, streams->count)};
  if (!gatherer.states)
    return;
  for (uint32_t i = 0; i < streams->count; i++)
    gatherer.states[i] = (StreamState){NONE, 0, NONE, NONE};
  for (uint32_t i = 0; i < events->count && arena_ok(arena); i++) {
    const Event *event = &events->items[i];
    uint32_t number = NONE;
    if (event->kind == EVENT_LISTING && !codes[event->section])
      continue;
    if (id_is_known(event->id) && event->kind != EVENT_LISTING)
      number = frame_by_id(&gatherer, event);
    else
      number = frame_without_id(&gatherer, event);
    if (number != NONE)
      take_event(&gatherer, event, number);
    else if (event->kind == EVENT_BREAK)
      add_break(&gatherer, event, NONE);
  }
  if (arena_ok(arena))
    share_names(arena, run);
}
