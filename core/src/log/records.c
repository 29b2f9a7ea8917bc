#include "log/records.h"

#include "log/listing/rows.h"

enum { MAX_RANK = 1 << 16, MAX_PROCESS = 1 << 22 };

static const struct {
  const char *name;
  Topic topic;
} TOPICS[] = {
    {"__bytecode", TOPIC_BYTECODE},     {"__graph_breaks", TOPIC_BREAKS},
    {"__recompiles", TOPIC_RECOMPILES}, {"__recompiles_verbose", TOPIC_RECOMPILES},
    {"__graph_code", TOPIC_GRAPH},      {"__guards", TOPIC_GUARDS},
    {"__opsplit", TOPIC_CAPTURE},
};

const char *id_text(Arena *arena, CompileId id) {
  if (!id_is_known(id))
    return NULL;
  if (id.autograd >= 0)
    return arena_printf(arena, "!%d/%d/%d", id.autograd, id.function, id.compilation);
  return arena_printf(arena, "%d/%d", id.function, id.compilation);
}

// ---- The parts of a prefix ----

static bool scan_byte(Reader *reader, uint8_t byte) {
  bool is_there = reader_left(reader) && peek_byte(reader) == byte;
  reader->at += is_there;
  return is_there;
}

static bool scan_digits(Reader *reader, int32_t *number) {
  size_t start = reader->at;
  int64_t value = 0;
  while (is_digit(peek_byte(reader)) && value <= INT32_MAX)
    value = 10 * value + (read_byte(reader) - '0');
  *number = value <= INT32_MAX ? (int32_t)value : -1;
  return reader->at > start && value <= INT32_MAX;
}

// "[1/0_1]", "[!0/1/0]", or "[!0]", which is no frame's.
static bool scan_id(Reader *line, Record *record) {
  Reader ahead = *line;
  CompileId id = NO_ID;
  int32_t attempt = 0;
  if (!scan_text(&ahead, "["))
    return false;
  bool is_autograd = scan_byte(&ahead, '!') && scan_digits(&ahead, &id.autograd);
  if ((!is_autograd || scan_byte(&ahead, '/')) &&
      !(scan_digits(&ahead, &id.function) && scan_byte(&ahead, '/') &&
        scan_digits(&ahead, &id.compilation)))
    return false;
  if ((scan_byte(&ahead, '_') && !scan_digits(&ahead, &attempt)) || !scan_byte(&ahead, ']'))
    return false;
  record->id = id_is_known(id) ? id : NO_ID;
  record->attempt = (uint32_t)attempt;
  *line = ahead;
  return true;
}

static Topic topic_named(Reader name) {
  for (size_t i = 0; i < LENGTH(TOPICS); i++)
    if (name.size == strlen(TOPICS[i].name) && memcmp(name.bytes, TOPICS[i].name, name.size) == 0)
      return TOPICS[i].topic;
  return TOPIC_OTHER;
}

static bool scan_topic(Reader *line, Record *record) {
  Reader ahead = *line;
  if (!scan_text(&ahead, "[") || peek_byte(&ahead) != '_')
    return false;
  Reader name = scan_word(&ahead, "");
  if (name.size <= strlen("__") || name.bytes[1] != '_' || !scan_byte(&ahead, ']'))
    return false;
  record->topic = topic_named(name);
  *line = ahead;
  return true;
}

// "torch._dynamo.guards.__guards: [DEBUG]"
static bool scan_logger(Reader *line, Record *record) {
  Reader ahead = *line;
  if (!scan_text(&ahead, "torch."))
    return false;
  Reader name = scan_word(&ahead, ".");
  if (!scan_text(&ahead, ": [") || !scan_word(&ahead, "").size || !scan_byte(&ahead, ']'))
    return false;
  if (scan_past(&name, ".__"))
    record->topic = topic_named((Reader){name.bytes + name.at - 2, reader_left(&name) + 2});
  *line = ahead;
  return true;
}

// "V1226 20:58:47.463000 11497 torch/_dynamo/guards.py:12]"
static bool scan_origin(Reader *line, Record *record, uint32_t *process) {
  Reader ahead = *line;
  int32_t number;
  ahead.at++;
  if (!scan_digits(&ahead, &number) || ahead.at != line->at + strlen("V1226") ||
      !scan_byte(&ahead, ' ') || !scan_digits(&ahead, &number) || peek_byte(&ahead) != ':')
    return false;
  scan_word(&ahead, ":.");
  scan_blanks(&ahead);
  // Before 2.5 this is a thread, whose number is far higher.
  bool is_process = scan_digits(&ahead, &number) && number <= MAX_PROCESS;
  uint32_t stated = is_process ? (uint32_t)number : 0;
  size_t path = ahead.at;
  if (!scan_past(&ahead, ".py:") || !scan_digits(&ahead, &number) || !scan_byte(&ahead, ']') ||
      !text_mentions((Reader){ahead.bytes, ahead.at, path}, "torch"))
    return false;
  record->origin = (uint32_t)number;
  *process = stated;
  *line = ahead;
  return true;
}

static bool is_level(uint8_t byte) {
  return byte == 'V' || byte == 'I' || byte == 'W' || byte == 'E' || byte == 'C';
}

// An id alone makes no prefix: programs print "[1/10]" of their own progress.
static bool scan_prefix_here(Reader *line, Record *record, uint32_t *process) {
  if (is_level(peek_byte(line))) {
    if (!scan_origin(line, record, process))
      return false;
    scan_id(line, record);
    scan_topic(line, record);
    return true;
  }
  bool follows_date = line->at > 1 && is_digit(line->bytes[line->at - 1]);
  if (scan_byte(line, ']'))
    return follows_date && scan_logger(line, record);
  bool has_id = scan_id(line, record);
  return scan_topic(line, record) || (has_id && scan_logger(line, record));
}

static bool find_prefix(Reader marks, Record *record, uint32_t *process) {
  for (size_t at = 0; at + 1 < marks.size; at++) {
    uint8_t byte = marks.bytes[at];
    if (byte != '[' && byte != ']' && !(is_level(byte) && is_digit(marks.bytes[at + 1])))
      continue;
    Reader ahead = {marks.bytes, marks.size, at};
    Record found = *record;
    if (scan_prefix_here(&ahead, &found, process)) {
      *record = found;
      record->has_prefix = true;
      record->message.at = ahead.at;
      return true;
    }
  }
  return false;
}

static int32_t rank_in(Reader marks) {
  int32_t rank;
  bool has_rank = scan_past(&marks, "[rank") && scan_digits(&marks, &rank) && rank <= MAX_RANK;
  return has_rank ? rank : -1;
}

// ---- Streams ----

static uint32_t new_stream(RecordReader *reader, int32_t rank) {
  return APPEND(reader->arena, reader->streams, (Stream){rank}) ? reader->streams.count - 1 : NONE;
}

static uint32_t stream_of_process(RecordReader *reader, uint32_t latest, Stream wanted) {
  uint32_t *number = index_entry(reader->arena, &reader->numbers, "%u %d %u", reader->of_file,
                                 wanted.rank, wanted.process);
  if (!number)
    return NONE;
  bool is_unclaimed = latest != NONE && !reader->streams.items[latest].process;
  if (*number == NONE)
    *number = is_unclaimed ? latest : new_stream(reader, wanted.rank);
  if (*number != NONE)
    reader->streams.items[*number] = wanted;
  return *number;
}

// A line that names no process is of the last one to write, or the last of its rank.
static uint32_t stream_of(RecordReader *reader, Stream wanted, bool has_prefix) {
  if (!has_prefix && wanted.rank < 0 && reader->last.line_number)
    return reader->last.stream;
  while (reader->latest.count <= (uint32_t)(wanted.rank + 1))
    if (!APPEND(reader->arena, reader->latest, NONE))
      return NONE;
  uint32_t *latest = &reader->latest.items[wanted.rank + 1];
  if (*latest != NONE && *latest < reader->of_file)
    *latest = NONE;
  if (wanted.process &&
      (*latest == NONE || reader->streams.items[*latest].process != wanted.process))
    *latest = stream_of_process(reader, *latest, wanted);
  else if (*latest == NONE)
    *latest = new_stream(reader, wanted.rank);
  return *latest;
}

void records_start_file(RecordReader *reader) {
  reader->of_file = reader->streams.count;
  reader->last = (Record){0};
}

// ---- Records ----

static bool repeats_prefix(const Record *last, Reader line) {
  size_t size = last->message.at;
  return last->topic && size <= line.size && memcmp(line.bytes, last->message.bytes, size) == 0;
}

bool record_read(RecordReader *reader, Reader line, uint32_t line_number, Record *record) {
  if (repeats_prefix(&reader->last, line)) {
    *record = reader->last;
    record->message = (Reader){line.bytes, line.size, reader->last.message.at};
    record->line_number = line_number;
  } else {
    // A constant in a listing is the user's own text, and may look like any mark.
    Reader marks = row_before_meaning(line);
    Stream stream = {0};
    *record = (Record){line, line_number, .id = NO_ID};
    if (find_prefix(marks, record, &stream.process))
      marks.size = record->message.at;
    stream.rank = rank_in(marks);
    record->stream = stream_of(reader, stream, record->has_prefix);
    reader->last = *record;
  }
  if (record->has_prefix)
    scan_byte(&record->message, ' ');
  return record->stream != NONE;
}
