#include "log/log.h"

#include "base/utf8.h"
#include "log/listing/sections.h"
#include "log/trace.h"

// The stages up to events, which work line by line.
typedef struct {
  Events events;
  RecordReader records;
  MessageReader messages;
  TraceReader trace;
  SectionReader listings;
} Reading;

const Printed *log_printed(const Log *log, const Object *code) {
  uint32_t number = map_get(&log->printed_numbers, code);
  return number == NONE ? NULL : &log->printed.items[number];
}

// ---- From lines to events ----

static bool take_record(Reading *reading, const Record *record, Reader rest) {
  if (trace_take_record(&reading->trace, record))
    return true;
  bool may_be_listing = record->topic <= TOPIC_BYTECODE;
  bool is_listing = may_be_listing && sections_take_row(&reading->listings, record, rest);
  if (!is_listing) {
    FormMatch line = message_form(&reading->messages, record);
    if (!may_be_listing || !sections_take_heading(&reading->listings, record, &line))
      return message_take(&reading->messages, record, &line);
  }
  messages_interrupt(&reading->messages, record);
  return true;
}

static void read_events(Arena *arena, Reader text, Reading *reading, Log *log) {
  *reading = (Reading){.records = {arena},
                       .trace = {&reading->messages, &reading->records.streams, &log->problems},
                       .listings = {arena, &reading->events, &log->problems}};
  messages_prepare(&reading->messages, arena, &reading->events);
  for (uint32_t number = 1; reader_left(&text) && arena_ok(arena); number++) {
    Reader line = lines_next(arena, &text);
    Record record;
    if (line_starts_file(line)) {
      records_start_file(&reading->records);
      text.at += text_reader(text.bytes + text.at, reader_left(&text)).at;
      lines_check_encoding(arena, text);
      continue;
    }
    bool is_understood = trace_take_payload(&reading->trace, line) ||
                         (record_read(&reading->records, line, number, &record) &&
                          take_record(reading, &record, text));
    if (!scan_blanks(&line)) {
      log->lines++;
      log->lines_understood += is_understood;
    }
  }
  log->is_trace = reading->trace.is_trace;
  log->is_from_torch = log->is_trace;
  for (uint32_t i = 0; i < reading->events.count; i++)
    log->is_from_torch |= reading->events.items[i].kind != EVENT_LISTING;
}

// ---- Code from text ----

// A listing that does not fit is left out, and spoils no other.
static const Object *code_of_section(Arena *arena, Arena *scratch, const LogSection *section,
                                     size_t *budget, Log *log) {
  const LogRow *misfit = log_misfit(scratch, section, log->version);
  if (misfit) {
    const char *words = or_empty(log_misfit_words(scratch, misfit, log->version));
    log_problem(arena, &log->problems, misfit->text_line,
                arena_printf(arena, "%s. So is the rest of its listing", words));
    return NULL;
  }
  Printed printed;
  const Object *code = log_code(scratch, section, log->version, budget, &printed);
  uint32_t *number = code ? map_entry(arena, &log->printed_numbers, code) : NULL;
  if (!number || !APPEND(arena, log->printed, printed))
    return NULL;
  *number = log->printed.count - 1;
  log->lacks_offsets |= !section->rows.items[section->rows.count - 1].number_count;
  return code;
}

static void make_codes(Arena *arena, const LogSections *sections, size_t text_size,
                       const Object **codes, Log *log) {
  size_t budget = BASE_BUDGET + text_size;
  Arena scratch = arena_scratch(arena);
  for (uint32_t i = 0; i < sections->count && arena_ok(arena); i++) {
    LogSection section = sections->items[i];
    if (section.may_lack_lasti && section.rows.count &&
        !log_misfit(&scratch, &section, log->version) &&
        log_has_fault(&scratch, &section, log->version))
      section.ranges.count--;
    if (section.rows.count)
      codes[i] = code_of_section(arena, &scratch, &section, &budget, log);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
}

// ---- Captures ----
// A capture is a .pyc whose constants are a log without listings, the code of each of that log's
// headings, and then a (name, text) tuple for each source file.

static bool is_pyc(const uint8_t *bytes, size_t size) {
  return size > 4 && bytes[2] == '\r' && bytes[3] == '\n' &&
         version_of_magic((uint16_t)(bytes[0] | bytes[1] << 8));
}

static const Object *open_capture(Arena *arena, const uint8_t *bytes, size_t size, Log *log) {
  Module module;
  if (!pyc_read(arena, bytes, size, &module))
    return NULL;
  const Object *parts = module.root->code->constants;
  if (!object_is_text(module.root->code->header.name, "<capture>") || !parts->size ||
      parts->items[0]->kind != OBJECT_STRING) {
    fail(arena->error, ERROR_INPUT, NONE, "this is a .pyc file, not a log");
    return NULL;
  }
  log->version = module.version;
  log->fitting = 1U << (module.version - version_at(0));
  log->is_capture = true;
  return parts;
}

static bool is_source(const Object *pair) {
  return pair->kind == OBJECT_TUPLE && pair->size == 2 && pair->items[0]->kind == OBJECT_STRING &&
         pair->items[1]->kind == OBJECT_STRING &&
         is_utf8(pair->items[1]->bytes, pair->items[1]->size);
}

static void unpack_capture(Arena *arena, const Object *parts, const LogSections *sections,
                           const Object **codes, Log *log) {
  uint32_t next = 1;
  for (uint32_t i = 0; i < sections->count && next < parts->size; i++)
    // A copy, as a frame that is compiled again has the same original.
    if (sections->items[i].kind == SECTION_OF_FRAME && parts->items[next]->kind == OBJECT_CODE)
      codes[i] = object_code(arena, parts->items[next++]->code);
  for (; next < parts->size; next++) {
    const Object *pair = parts->items[next];
    if (is_source(pair))
      (void)APPEND(arena, log->sources,
                   (LogSource){object_text(pair->items[0]), object_text(pair->items[1])});
  }
}

// ---- The run ----

static const Object *gather_root(Arena *arena, Log *log) {
  LIST(const Object *) all = {0};
  for (uint32_t i = 0; i < log->run.frames.count; i++) {
    const Frame *frame = &log->run.frames.items[i];
    if ((frame->original && !APPEND(arena, all, frame->original)) ||
        (frame->modified && !APPEND(arena, all, frame->modified)))
      return NULL;
  }
  log->has_bytecode = all.count > 0;
  Printed printed;
  const Object *empty = log_code(arena, &(LogSection){.place.name = "<log>"}, log->version,
                                 &(size_t){BASE_BUDGET}, &printed);
  if (!empty)
    return NULL;
  CodeObject root = *empty->code;
  root.constants = object_tuple(arena, all.items, all.count);
  return object_code(arena, &root);
}

static void make_run(Arena *arena, const Reading *reading, const Object *const *codes, Log *log) {
  run_gather_frames(arena, &reading->events, &reading->records.streams, codes, &log->run);
  if (!log->run.frames.count && !log->is_from_torch)
    fail(arena->error, ERROR_INPUT, NONE,
         "no bytecode listing was found: expected the output of dis, or of TORCH_LOGS=bytecode");
  if (!arena_ok(arena))
    return;
  run_settle_fates(arena, log->version, &log->run);
  Functions none = {0};
  Scope scope = {log->version, &none};
  run_link_resumes(arena, &scope, &log->run);
  log->root = arena_ok(arena) ? gather_root(arena, log) : NULL;
}

bool log_read(Arena *arena, const uint8_t *bytes, size_t size, const Version *version, Log *log) {
  *log = (Log){.is_version_stated = version != NULL};
  Reader text = text_reader(bytes, size);
  if (!input_within_limit(arena, size, "log"))
    return false;
  const Object *capture = is_pyc(bytes, size) ? open_capture(arena, bytes, size, log) : NULL;
  if (capture)
    text = text_reader(capture->items[0]->bytes, capture->items[0]->size);
  else
    lines_check_encoding(arena, text);
  Reading reading;
  read_events(arena, text, &reading, log);
  const LogSections *sections = &reading.listings.sections;
  const Object **codes = NEW(arena, const Object *, sections->count);
  if (!arena_ok(arena))
    return false;
  if (capture) {
    unpack_capture(arena, capture, sections, codes, log);
  } else {
    log->version = log_choose_version(arena, sections, version, &log->fitting);
    make_codes(arena, sections, size, codes, log);
  }
  if (arena_ok(arena))
    make_run(arena, &reading, codes, log);
  return log->root != NULL;
}
