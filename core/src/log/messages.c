#include "log/messages.h"

#include "log/names.h"

static const OpenMessage CLOSED = {NONE};

void messages_prepare(MessageReader *reader, Arena *arena, Events *events) {
  *reader = (MessageReader){arena, events};
  forms_prepare(&reader->forms);
}

static StreamMessages *stream_of(MessageReader *reader, const Record *record) {
  while (reader->streams.count <= record->stream)
    if (!APPEND(reader->arena, reader->streams, (StreamMessages){CLOSED, CLOSED, NO_ID}))
      return NULL;
  return &reader->streams.items[record->stream];
}

static Event *event_of(const MessageReader *reader, const OpenMessage *open) {
  return open->event == NONE ? NULL : &reader->events->items[open->event];
}

static bool is_verbatim(Topic topic) {
  return topic == TOPIC_GRAPH || topic == TOPIC_GUARDS || topic == TOPIC_RECOMPILES;
}

FormMatch message_form(MessageReader *reader, const Record *record) {
  Reader text = record->message;
  if (record->has_prefix) {
    FormMatch match = form_at_start(&reader->forms, text);
    // TORCH_LOGS=+dynamo puts "Step 1: " before some messages.
    bool may_be_later = !match.form && record->topic == TOPIC_NONE;
    return may_be_later ? form_anywhere(&reader->forms, text, true) : match;
  }
  const StreamMessages *stream = stream_of(reader, record);
  bool is_open = stream && stream->bare.event != NONE;
  if (is_open && !line_skip_prefix(&text, stream->bare.margin))
    return form_anywhere(&reader->forms, text, false);
  FormMatch match = form_at_start(&reader->forms, text);
  return match.form ? match : form_anywhere(&reader->forms, text, true);
}

// ---- Openings ----

static Event *open_event(MessageReader *reader, OpenMessage *open, EventKind kind,
                         const Record *record) {
  Event *event = event_add(reader->arena, reader->events, kind, record);
  *open =
      (OpenMessage){event ? reader->events->count - 1 : NONE, {0}, record->topic, record->origin};
  return event;
}

static void fill_break(Arena *arena, Account *account, AccountState *state, const FormMatch *line) {
  Reader words = line->from;
  if (line->form == FORM_BREAK_AT) {
    text_scan_place(arena, line->after, ":", &account->place);
  } else if (line->form == FORM_BREAK_BY_STACK) {
    state->is_in_stack = true;
  } else if (line->form == FORM_ITEM_WARNING) {
    account->is_warning = true;
    account->reason = text_copy(arena, (Reader){words.bytes, line->after.at, words.at});
    (void)APPEND(arena, account->hints,
                 "Set `torch._dynamo.config.capture_scalar_outputs = True` to trace through it.");
  } else if (line->form == FORM_SKIPPING_BREAK) {
    account->skips_frame = account->is_reason_vague = state->is_in_stack = true;
    scan_text(&words, "Graph break:");
    account->reason = scan_text(&words, "skip:") ? NULL : text_copy(arena, words);
  }
}

static void fill_event(Arena *arena, Event *event, AccountState *state, const FormMatch *line) {
  switch (line->form) {
  case FORM_TRACING:
    name_scan_function(arena, line->after, " ", ":", &event->function);
    break;
  case FORM_RECOMPILE:
    name_scan_function(arena, line->after, " in ", ":", &event->function);
    // fall through
  case FORM_GRAPH:
  case FORM_GUARDS:
    (void)APPEND(arena, event->lines, line->from);
    break;
  case FORM_LIMIT:
    event->fate = FATE_LIMIT;
    event->account->reason =
        arena_printf(arena, "it reached %s", or_empty(text_copy(arena, line->after)));
    break;
  case FORM_SKIP:
    event->fate = FATE_SKIPPED;
    account_scan_frame(arena, line->after, &event->function);
    break;
  case FORM_WONT_CONVERT:
    event->course = ERROR_WAS_SUPPRESSED;
    *state = (AccountState){AWAITS_ANY_EXCEPTION, .expects_exception = true};
    name_scan_function(arena, line->after, " ", " line ", &event->function);
    break;
  case FORM_ENDED:
    event->fate = text_mentions(line->after, "with new code") ? FATE_COMPILED : FATE_SKIPPED;
    break;
  default:
    fill_break(arena, event->account, state, line);
  }
}

static const struct {
  Form form;
  EventKind kind;
} OPENINGS[] = {
    {FORM_TRACING, EVENT_MENTION},
    {FORM_RECOMPILE, EVENT_RECOMPILE},
    {FORM_BREAK_AT, EVENT_BREAK},
    {FORM_BREAK_BY_STACK, EVENT_BREAK},
    {FORM_SKIPPING_BREAK, EVENT_BREAK},
    {FORM_EXPLAINED_BREAK, EVENT_BREAK},
    {FORM_ITEM_WARNING, EVENT_BREAK},
    {FORM_GRAPH, EVENT_GRAPH},
    {FORM_GUARDS, EVENT_GUARDS},
    {FORM_LIMIT, EVENT_VERDICT},
    {FORM_SKIP, EVENT_VERDICT},
    {FORM_WONT_CONVERT, EVENT_ERROR},
    {FORM_ENDED, EVENT_END},
};

// Some forms have so few words that other text can hold them too.
static bool is_lookalike(const FormMatch *line, const Record *record, const Event *current) {
  Reader rest = line->after;
  int64_t number;
  switch (line->form) {
  case FORM_RECOMPILE:
    return !text_mentions(rest, " in ");
  case FORM_EXPLAINED_BREAK:
    return !scan_integer(&rest, 0, INT32_MAX, &number) || !scan_text(&rest, ":");
  case FORM_GRAPH:
    return !scan_blanks(&rest) || (record->has_prefix && record->topic != TOPIC_GRAPH);
  case FORM_GUARDS:
    return !scan_blanks(&rest);
  case FORM_BREAK_BY_STACK: // the warning has it as a line of its own
    return current && current->account && current->account->is_warning &&
           !current->account->stack.count;
  default:
    return false;
  }
}

static bool take_opening(MessageReader *reader, OpenMessage *open, const Record *record,
                         const FormMatch *line) {
  for (size_t i = 0; line->form && i < LENGTH(OPENINGS); i++) {
    if (OPENINGS[i].form != line->form || is_lookalike(line, record, event_of(reader, open)))
      continue;
    Event *event = open_event(reader, open, OPENINGS[i].kind, record);
    if (event)
      fill_event(reader->arena, event, &open->state, line);
    return true;
  }
  return false;
}

// ---- Exceptions ----

// A notebook prints an exception without its module.
static bool names_exception(const FormMatch *line) {
  Reader text = line->from;
  if (line->form == FORM_EXCEPTION)
    return !text_mentions(line->before, "except ");
  return !line->form &&
         (scan_text(&text, "Unsupported: ") || scan_text(&text, "BackendCompilerFailed: "));
}

// One that no message expects has reached the user, unless torch logs it in passing.
static bool take_exception(MessageReader *reader, OpenMessage *open, const Record *record,
                           const FormMatch *line) {
  Event *event = event_of(reader, open);
  if (event && event->account && event->kind != EVENT_VERDICT && open->state.expects_exception)
    return account_take_exception(reader->arena, event, &open->state, line->from);
  if (record->has_prefix && record->topic != TOPIC_CAPTURE)
    return false;
  OpenMessage raised;
  event = open_event(reader, &raised, EVENT_ERROR, record);
  if (!event || !account_take_exception(reader->arena, event, &raised.state, line->from) ||
      event->fate == FATE_UNKNOWN) {
    reader->events->count -= event != NULL;
    return false;
  }
  *open = raised;
  return true;
}

// A traceback that starts inside Dynamo is part of its message. Any other is the program's own.
static void follow_traceback(OpenMessage *open, const Event *event, const FormMatch *line) {
  AccountState *state = &open->state;
  if (line->form == FORM_TRACEBACK) {
    state->awaits = AWAITS_FIRST_FILE;
    state->is_in_stack = false;
    return;
  }
  bool is_own = text_mentions(line->after, "_dynamo") || open->origin;
  state->expects_exception |= is_own;
  state->awaits = event->course == ERROR_WAS_SUPPRESSED ? AWAITS_ANY_EXCEPTION : AWAITS_NOTHING;
  if (!state->expects_exception)
    *open = CLOSED;
}

// ---- Following lines ----

// Without prefixes, only their look says where the guards that failed end.
static bool is_about_guards(const FormMatch *line) {
  Reader text = line->from;
  return line->form == FORM_GUARD_FAILURES || scan_blanks(&text) || scan_text(&text, "- ") ||
         scan_text(&text, "guard");
}

static bool take_verbatim(MessageReader *reader, OpenMessage *open, Event *event,
                          const Record *record, const FormMatch *line) {
  Reader text = record->message;
  bool has_ended = line->form == FORM_TRACEBACK ||
                   (event->kind == EVENT_RECOMPILE && !line->form && !is_about_guards(line));
  if (!record->has_prefix && has_ended) {
    *open = CLOSED;
    return false;
  }
  if (!record->has_prefix)
    line_skip_prefix(&text, open->margin);
  if (!record->has_prefix && line->form == FORM_END_OF_GUARDS)
    *open = CLOSED;
  return APPEND(reader->arena, event->lines, text);
}

static bool take_following(MessageReader *reader, OpenMessage *open, const Record *record,
                           const FormMatch *line) {
  Event *event = event_of(reader, open);
  if (!event || event->kind == EVENT_MENTION || event->kind == EVENT_END)
    return false;
  if (!event->account)
    return take_verbatim(reader, open, event, record, line);
  if (line->form == FORM_TRACEBACK ||
      (line->form == FORM_FILE && open->state.awaits == AWAITS_FIRST_FILE)) {
    follow_traceback(open, event, line);
    return true;
  }
  return account_take(reader->arena, event, &open->state, line);
}

// ---- Records ----

static bool is_continued_by(const MessageReader *reader, const OpenMessage *open,
                            const Record *record) {
  const Event *event = event_of(reader, open);
  return event && open->topic == record->topic && ids_equal(event->id, record->id) &&
         (open->origin == record->origin || is_verbatim(record->topic));
}

// A graph whose start is cut off is still one.
static void open_by_topic(MessageReader *reader, OpenMessage *open, const Record *record) {
  if (record->topic == TOPIC_GRAPH)
    open_event(reader, open, EVENT_GRAPH, record);
  else if (record->topic == TOPIC_GUARDS)
    open_event(reader, open, EVENT_GUARDS, record);
}

static void note_mention(MessageReader *reader, StreamMessages *stream, const Record *record) {
  const Events *events = reader->events;
  if (!id_is_known(record->id) ||
      (ids_equal(stream->last_id, record->id) && stream->last_attempt == record->attempt))
    return;
  stream->last_id = record->id;
  stream->last_attempt = record->attempt;
  bool is_told = stream->prefixed.event != NONE && stream->prefixed.event + 1 == events->count;
  if (!is_told)
    event_add(reader->arena, reader->events, EVENT_MENTION, record);
}

static bool take_prefixed(MessageReader *reader, StreamMessages *stream, const Record *record,
                          const FormMatch *line) {
  OpenMessage *open = &stream->prefixed;
  if (!is_continued_by(reader, open, record))
    *open = CLOSED;
  bool is_taken = record->topic != TOPIC_OTHER && take_opening(reader, open, record, line);
  if (!is_taken && open->event == NONE)
    open_by_topic(reader, open, record);
  if (!is_taken && !is_verbatim(record->topic) && names_exception(line))
    is_taken = take_exception(reader, open, record, line);
  if (!is_taken)
    take_following(reader, open, record, line);
  note_mention(reader, stream, record);
  return is_taken || open->event != NONE || record->topic > TOPIC_BYTECODE;
}

static bool take_bare(MessageReader *reader, OpenMessage *open, const Record *record,
                      const FormMatch *line) {
  bool is_taken = take_opening(reader, open, record, line) ||
                  (names_exception(line) && take_exception(reader, open, record, line)) ||
                  take_following(reader, open, record, line);
  if (is_taken && line->form)
    open->margin = line->before;
  return is_taken;
}

bool message_take(MessageReader *reader, const Record *record, const FormMatch *line) {
  StreamMessages *stream = stream_of(reader, record);
  if (!stream)
    return false;
  if (record->has_prefix)
    return take_prefixed(reader, stream, record, line);
  return take_bare(reader, &stream->bare, record, line);
}

void messages_interrupt(MessageReader *reader, const Record *record) {
  StreamMessages *stream = stream_of(reader, record);
  if (stream)
    stream->bare = CLOSED;
}

void message_continue_last(MessageReader *reader, const Record *record) {
  StreamMessages *stream = stream_of(reader, record);
  if (stream)
    stream->prefixed = (OpenMessage){
        reader->events->count - 1, {.expects_exception = true}, record->topic, record->origin};
}
