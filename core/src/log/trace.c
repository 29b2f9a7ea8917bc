#include "log/trace.h"

#include "log/json.h"

#include <cJSON.h>
#include <stdlib.h>

static Event *add(TraceReader *reader, EventKind kind) {
  return event_add(reader->messages->arena, reader->messages->events, kind, &reader->header);
}

// ---- The kinds of record ----

static uint32_t *file_entry(TraceReader *reader, const cJSON *number) {
  return index_entry(reader->messages->arena, &reader->file_numbers, "%u %d", reader->header.stream,
                     json_as_count(number));
}

static void take_file_name(TraceReader *reader, const cJSON *pair) {
  Arena *arena = reader->messages->arena;
  uint32_t *entry = file_entry(reader, cJSON_GetArrayItem(pair, 1));
  if (entry && APPEND(arena, reader->files, json_as_text(arena, cJSON_GetArrayItem(pair, 0))))
    *entry = reader->files.count - 1;
}

// The frame itself is the last entry of the stack.
static void take_start(TraceReader *reader, const cJSON *start) {
  const cJSON *stack = json_member(start, "stack");
  const cJSON *frame = cJSON_GetArrayItem(stack, cJSON_GetArraySize(stack) - 1);
  const uint32_t *file = file_entry(reader, json_member(frame, "filename"));
  Event *event = file ? add(reader, EVENT_START) : NULL;
  if (event)
    event->function = (Place){*file == NONE ? NULL : reader->files.items[*file],
                              json_member_text(reader->messages->arena, frame, "name"),
                              json_member_count(frame, "line")};
}

static void open_payload(TraceReader *reader, EventKind kind, Topic topic) {
  Event *event = add(reader, kind);
  if (!event)
    return;
  event->course = ERROR_LEFT_FRAME;
  reader->header.topic = topic;
  message_continue_last(reader->messages, &reader->header);
}

static void take_graph(TraceReader *reader, const cJSON *graph) {
  (void)graph;
  open_payload(reader, EVENT_GRAPH, TOPIC_GRAPH);
}

static void take_guards(TraceReader *reader, const cJSON *guards) {
  (void)guards;
  open_payload(reader, EVENT_GUARDS, TOPIC_GUARDS);
}

static void take_artifact(TraceReader *reader, const cJSON *artifact) {
  const char *name = cJSON_GetStringValue(json_member(artifact, "name"));
  if (strings_equal(name, "dynamo_graph_break_reason"))
    reader->header.topic = TOPIC_BREAKS;
  else if (strings_equal(name, "recompile_reasons"))
    open_payload(reader, EVENT_RECOMPILE, TOPIC_RECOMPILES);
  else if (strings_equal(name, "dynamo_error"))
    open_payload(reader, EVENT_ERROR, TOPIC_NONE);
}

// 2.10 tells of a frame that a break makes it skip only if TORCH_LOGS asks for it too.
static bool tells_every_skip(const char *release) {
  char *rest;
  long major = strtol(or_empty(release), &rest, 10);
  return major > 2 || (major == 2 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 14);
}

static void take_failure(TraceReader *reader, const cJSON *metrics, const char *type) {
  Arena *arena = reader->messages->arena;
  Reader message = text_of_string(cJSON_GetStringValue(json_member(metrics, "fail_reason")));
  const char *first_line = text_copy(arena, read_line(&message));
  Event *event = add(reader, EVENT_ERROR);
  if (!event || !first_line)
    return;
  event->course = ERROR_LEFT_FRAME;
  account_take_exception(arena, event, &(AccountState){0},
                         text_of_string(arena_printf(arena, "%s: %s", type, first_line)));
  event->account->place.file = json_member_text(arena, metrics, "fail_user_frame_filename");
  event->account->place.line = json_member_count(metrics, "fail_user_frame_lineno");
}

// `has_guarded_code` is true even of a frame that was skipped, but that has no guards to count.
static void take_metrics(TraceReader *reader, const cJSON *metrics) {
  Arena *arena = reader->messages->arena;
  const char *failure = cJSON_GetStringValue(json_member(metrics, "fail_type"));
  if (failure)
    take_failure(reader, metrics, failure);
  Event *event = add(reader, EVENT_END);
  if (!event)
    return;
  event->function = (Place){json_member_text(arena, metrics, "co_filename"),
                            json_member_text(arena, metrics, "co_name"),
                            json_member_count(metrics, "co_firstlineno")};
  event->tells_every_skip =
      tells_every_skip(cJSON_GetStringValue(json_member(metrics, "pytorch_version")));
  if (!failure && event->function.name)
    event->fate = json_member_count(metrics, "guard_count") >= 0 ? FATE_COMPILED : FATE_SKIPPED;
}

// A record's first key says what it is.
static const struct {
  const char *key;
  void (*take)(TraceReader *reader, const cJSON *value);
} KINDS[] = {
    {"str", take_file_name},
    {"dynamo_start", take_start},
    {"artifact", take_artifact},
    {"dynamo_output_graph", take_graph},
    {"dynamo_cpp_guards_str", take_guards},
    {"dynamo_guards", take_guards},
    {"compilation_metrics", take_metrics},
};

// ---- Lines ----

static void take_identity(TraceReader *reader, const cJSON *json) {
  CompileId id = {json_member_count(json, "compiled_autograd_id"),
                  json_member_count(json, "frame_id"), json_member_count(json, "frame_compile_id")};
  int32_t attempt = json_member_count(json, "attempt"), rank = json_member_count(json, "rank");
  reader->header.id = id.function >= 0 && id.compilation >= 0 ? id : NO_ID;
  reader->header.attempt = attempt > 0 ? (uint32_t)attempt : 0;
  if (rank >= 0)
    reader->streams->items[reader->header.stream].rank = rank;
}

static void take_json(TraceReader *reader, const Record *record, size_t kind) {
  Arena *arena = reader->messages->arena;
  cJSON *json = json_parse(arena, record->message);
  if (!json) {
    log_problem(arena, reader->problems, record->line_number,
                "it looks like a record of a trace, but is not whole JSON");
    return;
  }
  reader->is_trace = true;
  take_identity(reader, json);
  KINDS[kind].take(reader, json->child);
  cJSON_Delete(json);
}

bool trace_take_record(TraceReader *reader, const Record *record) {
  Reader text = record->message;
  reader->is_in_payload = record->has_prefix && record->topic == TOPIC_NONE &&
                          !id_is_known(record->id) && scan_text(&text, "{\"");
  if (!reader->is_in_payload)
    return false;
  reader->header = *record;
  reader->header.topic = TOPIC_OTHER;
  reader->header.origin = record->line_number;
  for (size_t i = 0; i < LENGTH(KINDS); i++)
    if (scan_text(&text, KINDS[i].key)) {
      take_json(reader, record, i);
      break;
    }
  return true;
}

// Several guards that failed are a list in JSON, one to a line.
static void take_guard_failure(TraceReader *reader, Reader line) {
  Arena *arena = reader->messages->arena;
  Events *events = reader->messages->events;
  TextLines *lines = &events->items[events->count - 1].lines;
  bool is_bracket = reader_left(&line) == 1 && (peek_byte(&line) == '[' || peek_byte(&line) == ']');
  cJSON *json = peek_byte(&line) == '"' ? json_parse(arena, line) : NULL;
  Reader text = json ? text_of_string(json_as_text(arena, json)) : line;
  while (!is_bracket && reader_left(&text))
    (void)APPEND(arena, *lines, read_line(&text));
  cJSON_Delete(json);
}

bool trace_take_payload(TraceReader *reader, Reader line) {
  if (!reader->is_in_payload || (line.size && line.bytes[0] != '\t'))
    return false;
  Record record = reader->header;
  record.message = (Reader){line.bytes, line.size, line.size > 0};
  if (record.topic == TOPIC_RECOMPILES) {
    take_guard_failure(reader, record.message);
  } else if (record.topic != TOPIC_OTHER) {
    FormMatch match = message_form(reader->messages, &record);
    message_take(reader->messages, &record, &match);
  }
  return true;
}
