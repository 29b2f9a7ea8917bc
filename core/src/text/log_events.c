//   V1226 20:58:47.463 11497 torch/_dynamo/guards.py:12] [1/0_1] [__guards] GUARDS:      TORCH_LOGS
//   V1226 ...py:5342] {"artifact": {"name": "..."}, "frame_id": 1, ...} TORCH_TRACE <tab>its
//   payload
#include "text/log_events.h"

#include "base/scan.h"

#include <string.h>

enum { MAX_TEXT = 2000, MAX_ID = 1 << 20, MAX_LISTED = 50 };

// ---- Prefixes ----

static bool scan_compile_id(Reader *line, LogRecord *record) {
  Reader ahead = *line;
  int64_t frame, compile;
  if (!is_digit(peek_byte(&ahead)) || !scan_integer(&ahead, 0, MAX_ID, &frame) ||
      !scan_text(&ahead, "/"))
    return false;
  Reader rest = scan_word(&ahead, "");
  const uint8_t *attempt = memchr(rest.bytes, '_', rest.size);
  rest.size = attempt ? (size_t)(attempt - rest.bytes) : rest.size;
  if (!scan_integer(&rest, 0, MAX_ID, &compile) || peek_byte(&ahead) != ']')
    return false;
  *record = (LogRecord){TOPIC_NONE, frame, compile, attempt != NULL};
  line->at = ahead.at + 1;
  return true;
}

static Topic topic_named(Reader name) {
  static const char *const NAMES[] = {[TOPIC_BYTECODE] = "__bytecode",
                                      "__graph_breaks",
                                      "__recompiles",
                                      "__graph_code",
                                      "__guards"};
  for (Topic topic = TOPIC_BYTECODE; topic < LENGTH(NAMES); topic++)
    if (name.size == strlen(NAMES[topic]) && memcmp(name.bytes, NAMES[topic], name.size) == 0)
      return topic;
  return TOPIC_OTHER;
}

// False for a line that has no compile id and no topic.
static bool record_of(Reader line, Reader marks, LogRecord *record) {
  size_t end = 0;
  *record = (LogRecord){TOPIC_NONE, -1, -1};
  while (!record->topic && scan_past(&marks, "[") && (!end || marks.at <= end + 2)) {
    if (peek_byte(&marks) == '_') {
      Reader name = scan_word(&marks, "");
      record->topic = name.size > 2 && scan_text(&marks, "]") ? topic_named(name) : TOPIC_NONE;
      end = record->topic ? marks.at : end;
    } else if (!end && scan_compile_id(&marks, record)) {
      end = marks.at;
    }
  }
  end += end && end < line.size && line.bytes[end] == ' ';
  record->message = (Reader){.bytes = line.bytes + end, .size = line.size - end};
  return end > 0;
}

// ---- Compilations ----

// Two ids can share a key where addresses have 32 bits, so whoever finds one checks it.
static const void *key_of(int32_t rank, int64_t frame, int64_t compile) {
  uint64_t key = (((uint64_t)(rank + 1) * 1021 + (uint64_t)compile) << 20) + (uint64_t)frame + 1;
  return (const void *)(uintptr_t)key; // NOLINT(performance-no-int-to-ptr): it is never followed
}

uint32_t log_events_find(const LogEvents *events, int32_t rank, const char *id) {
  Reader reader = {.bytes = (const uint8_t *)id, .size = id ? strlen(id) : 0};
  int64_t frame, compile;
  if (!id || !scan_integer(&reader, 0, MAX_ID, &frame) || !scan_text(&reader, "/") ||
      !scan_integer(&reader, 0, MAX_ID, &compile))
    return NONE;
  uint32_t number = map_get(&events->numbers, key_of(rank, frame, compile));
  return number != NONE && events->compilations.items[number].rank == rank ? number : NONE;
}

static Compilation *compilation_of(EventReader *reader, const LogRecord *record, int32_t rank) {
  LogEvents *events = reader->events;
  uint32_t *number = record->frame < 0 ? NULL
                                       : map_entry(reader->arena, &events->numbers,
                                                   key_of(rank, record->frame, record->compile));
  if (number && *number == NONE) {
    const char *id = arena_printf(reader->arena, "%d/%d", (int)record->frame, (int)record->compile);
    if (!id || !APPEND(reader->arena, events->compilations, (Compilation){id, rank, .line = -1}))
      return NULL;
    *number = events->compilations.count - 1;
  }
  return number ? &events->compilations.items[*number] : NULL;
}

static const char *text_of(Arena *arena, Reader text) {
  scan_blanks(&text);
  while (text.size > text.at && text.bytes[text.size - 1] <= ' ')
    text.size--;
  size_t size = reader_left(&text) < MAX_TEXT ? reader_left(&text) : MAX_TEXT;
  return arena_printf(arena, "%.*s", (int)size, text.bytes + text.at);
}

// Up to the mark, which it then moves past. NULL if that is not there.
static const char *text_before(Arena *arena, Reader *text, const char *mark) {
  size_t start = text->at;
  return scan_past(text, mark)
             ? text_of(arena, (Reader){text->bytes, text->at - strlen(mark), start})
             : NULL;
}

// "FILE:LINE", where the file's name may hold colons.
static const char *scan_place(Arena *arena, Reader text, int32_t *line) {
  size_t colon = text.size;
  int64_t number = -1;
  while (colon > text.at && text.bytes[colon - 1] != ':')
    colon--;
  bool has_line = colon > text.at &&
                  scan_integer(&(Reader){text.bytes, text.size, colon}, 0, INT32_MAX, &number);
  *line = (int32_t)number;
  return text_of(arena, (Reader){text.bytes, has_line ? colon - 1 : text.size, text.at});
}

// ---- Graph breaks ----

static void take_stack_line(Arena *arena, GraphBreak *open, Reader text) {
  StackEntry entry = {.line = -1};
  int64_t line;
  if (scan_text(&text, "File \"")) {
    entry.file = text_before(arena, &text, "\", line");
    entry.line = scan_integer(&text, 0, INT32_MAX, &line) ? (int32_t)line : -1;
    entry.name = scan_text(&text, ", in") ? text_of(arena, text) : "";
    if (entry.file && open->stack.count < MAX_LISTED)
      (void)APPEND(arena, open->stack, entry);
    if (entry.file && open->is_placed_by_stack) {
      open->file = entry.file;
      open->line = entry.line;
    }
  } else if (open->stack.count && !open->stack.items[open->stack.count - 1].text) {
    open->stack.items[open->stack.count - 1].text = text_of(arena, text);
  }
}

static bool mentions(Reader text, const char *words) {
  return scan_past(&text, words);
}

// The first words may only announce the reason, which then has a line of its own.
static void take_reason(EventReader *reader, GraphBreak *open, Reader text) {
  open->gives_up |= mentions(text, "Skipping the function") || mentions(text, "Skipping the frame");
  bool announces =
      mentions(text, "Encountered graph break") || mentions(text, "Graph break encountered");
  reader->part = announces ? PART_REASON : PART_DETAILS;
  if (!announces)
    open->reason = text_of(reader->arena, text);
}

static void take_detail(Arena *arena, GraphBreak *open, Reader text) {
  Reader link = text;
  if (scan_text(&text, "Explanation:") && !open->explanation)
    open->explanation = text_of(arena, text);
  else if (scan_text(&text, "Hint:") && open->hints.count < MAX_LISTED)
    (void)APPEND(arena, open->hints, text_of(arena, text));
  else if (scan_text(&text, "Developer debug context:"))
    open->context = text_of(arena, text);
  else if (scan_past(&link, "please visit:"))
    open->link = text_of(arena, link);
}

// A frame that is traced again tells of its break again.
static bool repeats_last(const LogEvents *events, const GraphBreak *fresh) {
  const GraphBreak *last =
      events->breaks.count ? &events->breaks.items[events->breaks.count - 1] : NULL;
  return last && fresh->compilation != NONE && last->compilation == fresh->compilation &&
         last->line == fresh->line && last->file && fresh->file &&
         strcmp(last->file, fresh->file) == 0;
}

static bool start_break(EventReader *reader, Compilation *compilation, Reader text) {
  LogEvents *events = reader->events;
  bool starts = scan_text(&text, "Graph break");
  bool is_skip =
      starts && mentions(text, "results in a skip"); // PyTorch 2.10 gives its place later
  if (!is_skip && (!starts || !scan_past(&text, "in user code at")))
    return false;
  GraphBreak fresh = {compilation ? (uint32_t)(compilation - events->compilations.items) : NONE};
  if (is_skip && scan_text(&text, ":"))
    fresh = (GraphBreak){fresh.compilation, .reason = text_of(reader->arena, text), .line = -1,
                         .gives_up = true, .is_placed_by_stack = true};
  else
    fresh.file = scan_place(reader->arena, text, &fresh.line);
  if (repeats_last(events, &fresh))
    fresh.gives_up = events->breaks.items[--events->breaks.count].gives_up;
  reader->open_break = APPEND(reader->arena, events->breaks, fresh) ? events->breaks.count : 0;
  reader->part = PART_DETAILS;
  return true;
}

static void take_break_line(EventReader *reader, Compilation *compilation, Reader text) {
  if (start_break(reader, compilation, text) || !reader->open_break || scan_blanks(&text))
    return;
  GraphBreak *open = &reader->events->breaks.items[reader->open_break - 1];
  if (scan_text(&text, "Graph Break Reason:") || scan_text(&text, "Reason:")) {
    take_reason(reader, open, text);
  } else if (scan_text(&text, "User code traceback:") ||
             scan_text(&text, "The graph break occurred in")) {
    reader->part = PART_STACK;
  } else if (mentions(text, "While handling this graph break")) {
    reader->part = PART_LATER_REASON;
  } else if (reader->part == PART_REASON) {
    open->reason = text_of(reader->arena, text);
    reader->part = PART_DETAILS;
  } else if (reader->part == PART_LATER_REASON) {
    if (compilation && open->gives_up)
      compilation->skipped = text_of(reader->arena, text);
    reader->part = PART_LATER_DETAILS;
  } else if (reader->part == PART_STACK) {
    take_stack_line(reader->arena, open, text);
  } else if (reader->part == PART_DETAILS) {
    take_detail(reader->arena, open, text);
  }
  if (compilation && open->gives_up && !compilation->skipped)
    compilation->skipped = open->reason;
}

// ---- Records ----

static void take_name(Arena *arena, Compilation *compilation, Reader text, const char *before,
                      const char *after) {
  if (!compilation->name && scan_past(&text, before) &&
      (compilation->name = text_before(arena, &text, after)))
    compilation->file = scan_place(arena, text, &compilation->line);
}

static void take_record(EventReader *reader, const LogRecord *record, int32_t rank) {
  Compilation *compilation = compilation_of(reader, record, rank);
  if (record->topic == TOPIC_BREAKS)
    take_break_line(reader, compilation, record->message);
  if (!compilation)
    return;
  compilation->restarted |= record->is_retry;
  if (record->topic == TOPIC_RECOMPILES) {
    take_name(reader->arena, compilation, record->message, "Recompiling function ", " in ");
    (void)APPEND(reader->arena, compilation->recompile, record->message);
  } else if (record->topic == TOPIC_GRAPH) {
    (void)APPEND(reader->arena, compilation->graph, record->message);
  } else if (record->topic == TOPIC_GUARDS) {
    (void)APPEND(reader->arena, compilation->guards, record->message);
  } else if (record->topic == TOPIC_NONE) {
    take_name(reader->arena, compilation, record->message, "torchdynamo start tracing ", " ");
  }
}

// ---- TORCH_TRACE ----

static int64_t member(Reader json, const char *key) {
  int64_t value = -1;
  return scan_past(&json, key) && scan_integer(&json, 0, INT32_MAX, &value) ? value : -1;
}

// The frame itself is the last entry of the stack.
static void take_start(EventReader *reader, Compilation *compilation, Reader json) {
  Reader last = json;
  while (scan_past(&json, "{\"line\": "))
    last = json;
  int64_t line = -1, file = member(last, "\"filename\":");
  compilation->line = scan_integer(&last, 0, INT32_MAX, &line) ? (int32_t)line : -1;
  compilation->name =
      scan_past(&last, "\"name\": \"") ? text_before(reader->arena, &last, "\"") : NULL;
  compilation->file =
      file >= 0 && file < reader->strings.count ? reader->strings.items[file] : NULL;
}

static bool take_trace_header(EventReader *reader, Reader line, Reader marks) {
  static const char *const KINDS[] = {[TOPIC_BREAKS] = "\"dynamo_graph_break_reason\"",
                                      "\"recompile_reasons\"",
                                      "{\"dynamo_output_graph\"",
                                      "{\"dynamo_cpp_guards_str\""};
  if (!scan_past(&marks, "] {\""))
    return false;
  Reader json = {line.bytes, line.size, marks.at - 2}, name = json;
  if (scan_text(&name, "{\"str\": [\"")) {
    reader->events->is_trace = true;
    (void)APPEND(reader->arena, reader->strings, text_before(reader->arena, &name, "\", "));
  }
  if (!reader->events->is_trace && !mentions(json, "\"frame_compile_id\":"))
    return false;
  int64_t frame = member(json, "\"frame_id\":"), compile = member(json, "\"frame_compile_id\":");
  reader->events->is_trace = true;
  reader->header = (LogRecord){TOPIC_OTHER, compile < 0 || frame > MAX_ID ? -1 : frame, compile,
                               member(json, "\"attempt\":") > 0};
  for (Topic topic = TOPIC_BREAKS; topic < LENGTH(KINDS); topic++)
    reader->header.topic = mentions(json, KINDS[topic]) ? topic : reader->header.topic;
  Compilation *compilation = compilation_of(reader, &reader->header, -1);
  if (compilation && mentions(json, "{\"dynamo_start\""))
    take_start(reader, compilation, json);
  if (compilation)
    compilation->restarted |= reader->header.is_retry;
  return true;
}

bool log_events_take(EventReader *reader, Reader line, Reader marks, int32_t rank) {
  LogRecord record = reader->header;
  if (reader->events->is_trace && peek_byte(&line) == '\t') {
    record.message = (Reader){.bytes = line.bytes + 1, .size = line.size - 1};
    take_record(reader, &record, -1);
    return true;
  }
  if (!record_of(line, marks, &record) || (record.topic == TOPIC_NONE && reader->events->is_trace))
    return take_trace_header(reader, line, marks);
  take_record(reader, &record, rank);
  return record.topic > TOPIC_BYTECODE;
}
