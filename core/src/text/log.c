// Chooses the version, and puts a log's listings together into frames.
#include "text/log.h"

#include "analysis/verify.h"
#include "base/scan.h"
#include "format/line_table.h"

// A frame's listings, and a resume frame and its caller, are looked for this far apart.
enum { MAX_DISTANCE = 256, MAX_PROBLEMS = 100, MAX_VERIFIED = 16, BASE_BUDGET = 1 << 18 };

void log_problem(Arena *arena, Log *log, uint32_t line, const char *cause) {
  if (log->problems.count < MAX_PROBLEMS)
    (void)APPEND(arena, log->problems, (LogProblem){line, cause});
}

const Printed *log_printed(const Log *log, const Object *code) {
  uint32_t number = map_get(&log->printed_numbers, code);
  return number == NONE ? NULL : &log->printed.items[number];
}

// ---- The version ----

// In the order of their weight.
typedef struct {
  uint32_t misfits, faults;
  bool is_unusual; // it prints offsets only on request
  const LogRow *first_misfit;
} Evidence;

static bool has_fault(Arena *arena, const LogSection *section, const Version *version) {
  Printed printed;
  Faults faults = {0};
  const Object *code = log_code(arena, section, version, &(size_t){BASE_BUDGET}, &printed);
  if (code && !printed_is_partial(&printed))
    verify_object(arena, version, code->code, &faults);
  error_catch(arena->error, ERROR_LIMIT, &(Error){0});
  return faults.count > 0;
}

static Evidence weigh(Arena *arena, const LogSections *sections, const Version *version) {
  Evidence evidence = {0};
  for (uint32_t i = 0, verified = 0; i < sections->count && arena_ok(arena); i++) {
    const LogSection *section = &sections->items[i];
    Arena scratch = arena_new(arena->error); // what is made on trial is not kept
    const LogRow *misfit = section->rows.count ? log_misfit(&scratch, section, version) : NULL;
    evidence.misfits += misfit != NULL;
    evidence.first_misfit = evidence.first_misfit ? evidence.first_misfit : misfit;
    if (section->rows.count && !misfit && verified++ < MAX_VERIFIED) {
      evidence.faults += has_fault(&scratch, section, version);
      evidence.is_unusual |=
          version->dis_prints_labels && section->rows.items[section->rows.count - 1].number_count +
                                                section->rows.items[0].number_count >
                                            2;
    }
    arena_free(&scratch);
  }
  return evidence;
}

static int compare_evidence(const Evidence *a, const Evidence *b) {
  if (a->misfits != b->misfits)
    return a->misfits < b->misfits ? -1 : 1;
  return (a->faults > b->faults) - (a->faults < b->faults);
}

static const char *misfit_words(Arena *arena, const LogRow *row, const Version *wanted) {
  return arena_printf(arena,
                      "%s, as printed here, does not fit %s%s: its name, offset or argument "
                      "differs, or lines before it are missing",
                      op_name(row->op), wanted ? "Python " : "any supported Python",
                      wanted ? wanted->name : "");
}

static bool refuse(Arena *arena, const Evidence *all, const LogRow *row, const Version *wanted) {
  const LogRow *oldest = all[0].first_misfit;
  if (oldest && log_is_old_jump(oldest))
    return fail(
        arena->error, ERROR_INPUT, oldest->text_line,
        "%s counts bytes here, so this is from before Python 3.10, the oldest that opsplit reads",
        op_name(oldest->op));
  for (size_t i = 0; i < VERSION_COUNT && !wanted; i++)
    if (all[i].first_misfit && all[i].first_misfit->text_line > row->text_line)
      row = all[i].first_misfit;
  const char *words = misfit_words(arena, row, wanted);
  return words && fail(arena->error, ERROR_INPUT, row->text_line, "%s", words);
}

// Of those that fit equally, the newest that PyTorch runs on.
static bool choose_version(Arena *arena, const LogSections *sections, const Version *wanted,
                           Log *log) {
  Evidence all[VERSION_COUNT];
  size_t best = 0, chosen = 0;
  uint32_t listings = 0;
  for (uint32_t i = 0; i < sections->count; i++)
    listings += sections->items[i].rows.count > 0;
  for (size_t i = 0; i < VERSION_COUNT; i++) {
    all[i] = weigh(arena, sections, version_at(i));
    int order = compare_evidence(&all[i], &all[best]);
    if (order < 0 ||
        (!order && version_at(i)->dynamo_supported && all[i].is_unusual <= all[best].is_unusual))
      best = i;
    chosen = version_at(i) == wanted ? i : chosen;
  }
  chosen = wanted ? chosen : best;
  for (size_t i = 0; i < VERSION_COUNT && all[best].misfits < listings; i++)
    log->fitting |= (uint32_t)!compare_evidence(&all[i], &all[best]) << i;
  log->version = version_at(chosen);
  bool is_old = all[0].first_misfit && log_is_old_jump(all[0].first_misfit) && !chosen;
  if (arena_ok(arena) && listings && (all[chosen].misfits == listings || is_old))
    return refuse(arena, all, all[chosen].first_misfit, wanted);
  return arena_ok(arena);
}

// ---- Frames ----

static const CodeHeader *header_of(const LogFrame *frame) {
  return &frame->first->code->header;
}

static LogFrame *frame_awaiting(Log *log, const LogSection *section) {
  for (uint32_t i = log->frames.count; i-- > 0 && log->frames.count - i < MAX_DISTANCE;) {
    LogFrame *frame = &log->frames.items[i];
    const CodeHeader *header = header_of(frame);
    bool same_id = !frame->id || !section->id || strcmp(frame->id, section->id) == 0;
    if (!frame->modified && frame->rank == section->rank && same_id &&
        header->first_line == section->line && object_same(header->name, section->name))
      return frame;
  }
  return NULL;
}

// "f" for torch_dynamo_resume_in_f_at_6 or <resume in f>, and any other name as it is.
static Reader base_name(const Object *name) {
  static const char START[] = "torch_dynamo_resume_in_", OLD_START[] = "<resume in ";
  Reader base = {.bytes = name->bytes, .size = name->size};
  if (strncmp(object_text(name), OLD_START, strlen(OLD_START)) == 0 &&
      name->size > strlen(OLD_START))
    return (Reader){name->bytes, name->size - 1, strlen(OLD_START)};
  if (strncmp(object_text(name), START, strlen(START)) != 0)
    return base;
  base.at = strlen(START);
  for (Reader rest = base; scan_past(&rest, "_at_");)
    base.size = rest.at - strlen("_at_");
  return base;
}

// Modified code ends by calling a resume function, on the line of its break.
static int32_t last_line(const Version *version, const CodeObject *code) {
  LineReader lines = line_reader(version, code->line_table, code->header.first_line);
  int32_t line = -1;
  for (LineSpan span; line_entry_read(&lines, &span, NULL);)
    line = span.position.line < 0 ? line : span.position.line;
  return line;
}

static bool is_same_function(const LogFrame *frame, const LogFrame *other) {
  const CodeHeader *header = header_of(frame), *others = header_of(other);
  Reader base = base_name(header->name), other_base = base_name(others->name);
  return other->rank == frame->rank && object_same(others->filename, header->filename) &&
         reader_left(&base) == reader_left(&other_base) &&
         memcmp(base.bytes + base.at, other_base.bytes + other_base.at, reader_left(&base)) == 0;
}

// "1/1" is the frame "1/0", compiled again.
static bool is_recompiled_from(const LogFrame *frame, const LogFrame *earlier) {
  return frame->id && earlier->id &&
         strncmp(frame->id, earlier->id, strcspn(frame->id, "/") + 1) == 0;
}

static bool calls_resume(const Object *code) {
  for (uint32_t i = 0; code && i < code->code->names->size; i++)
    if (strncmp(object_text(code->code->names->items[i]), "__resume_at_", strlen("__resume_at_")) ==
        0)
      return true;
  return false;
}

static uint32_t find_caller(const Log *log, uint32_t index, const int32_t *break_lines) {
  const LogFrame *frame = &log->frames.items[index];
  const CodeHeader *header = header_of(frame);
  uint32_t on_line = NONE, nearest = NONE;
  for (uint32_t i = index; base_name(header->name).at && i-- > 0 && index - i < MAX_DISTANCE;) {
    const LogFrame *earlier = &log->frames.items[i];
    if (!is_same_function(frame, earlier))
      continue;
    if (is_recompiled_from(frame, earlier))
      return earlier->caller;
    bool is_namesake = object_same(header_of(earlier)->name, header->name);
    if (on_line == NONE && break_lines[i] == header->first_line &&
        (!is_namesake || calls_resume(earlier->modified)))
      on_line = i;
    nearest = nearest == NONE && !is_namesake ? i : nearest;
  }
  return on_line == NONE ? nearest : on_line;
}

static void find_callers(Arena *arena, Log *log) {
  int32_t *break_lines = NEW(arena, int32_t, log->frames.count);
  for (uint32_t i = 0; break_lines && i < log->frames.count; i++) {
    const Object *modified = log->frames.items[i].modified;
    break_lines[i] = modified ? last_line(log->version, modified->code) : -1;
    log->frames.items[i].caller = find_caller(log, i, break_lines);
  }
}

static void add_section(Arena *arena, Log *log, const LogSection *section, const Object *code) {
  bool modified = section->kind == SECTION_MODIFIED;
  LogFrame *frame = modified ? frame_awaiting(log, section) : NULL;
  log->is_from_torch |= section->kind != SECTION_PLAIN;
  if (frame)
    frame->modified = code;
  else
    (void)APPEND(arena, log->frames,
                 (LogFrame){modified ? NULL : code, modified ? code : NULL, code, section->id,
                            section->rank});
}

static const Object *gather(Arena *arena, const Log *log) {
  LIST(const Object *) all = {0};
  Printed printed;
  for (uint32_t i = 0; i < log->frames.count; i++) {
    const LogFrame *frame = &log->frames.items[i];
    if ((frame->original && !APPEND(arena, all, frame->original)) ||
        (frame->modified && !APPEND(arena, all, frame->modified)))
      return NULL;
  }
  const Object *empty = log_code(arena, &(LogSection){.name = object_string(arena, "<log>")},
                                 log->version, &(size_t){BASE_BUDGET}, &printed);
  if (!empty)
    return NULL;
  CodeObject root = *empty->code;
  root.constants = object_tuple(arena, all.items, all.count);
  return object_code(arena, &root);
}

// ---- Text ----

// A listing that does not fit is left out, and spoils no other.
static void read_section(Arena *arena, Arena *scratch, Log *log, const LogSection *section,
                         size_t *budget) {
  const LogRow *misfit = log_misfit(scratch, section, log->version);
  Printed printed;
  if (misfit) {
    const char *words = misfit_words(arena, misfit, log->version);
    log_problem(arena, log, misfit->text_line,
                words ? arena_printf(arena, "%s. So is the rest of its listing", words) : NULL);
    return;
  }
  const Object *code = log_code(scratch, section, log->version, budget, &printed);
  uint32_t *number = code ? map_entry(arena, &log->printed_numbers, code) : NULL;
  if (!number || !APPEND(arena, log->printed, printed))
    return;
  *number = log->printed.count - 1;
  log->lacks_offsets |= !section->rows.items[section->rows.count - 1].number_count;
  add_section(arena, log, section, code);
}

static void read_text(Arena *arena, Reader text, const Version *version, Log *log) {
  LogSections sections = {0};
  size_t budget = BASE_BUDGET + text.size;
  if (!log_find_sections(arena, text, &sections, log) ||
      !choose_version(arena, &sections, version, log))
    return;
  Arena scratch = arena_scratch(arena);
  for (uint32_t i = 0; i < sections.count && arena_ok(arena); i++) {
    if (sections.items[i].rows.count)
      read_section(arena, &scratch, log, &sections.items[i], &budget);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
}

// ---- Captures ----
// A capture is a .pyc whose constants are a log without listings, the code of each of that log's
// headings, and then a (name, text) tuple for each source file.

static void read_capture(Arena *arena, const uint8_t *bytes, size_t size, Log *log) {
  Module module;
  LogSections sections = {0};
  if (!pyc_read(arena, bytes, size, &module))
    return;
  const Object *parts = module.root->code->constants;
  if (!object_is_text(module.root->code->header.name, "<capture>") || !parts->size ||
      parts->items[0]->kind != OBJECT_STRING) {
    fail(arena->error, ERROR_INPUT, NONE, "this is a .pyc file, not a log");
    return;
  }
  log->version = module.version;
  log->fitting = 1U << (module.version - version_at(0));
  log->capture = parts;
  log_find_sections(arena, text_reader(parts->items[0]->bytes, parts->items[0]->size), &sections,
                    log);
  for (uint32_t i = 0, next = 1;
       i < sections.count && next < parts->size && parts->items[next]->kind == OBJECT_CODE; i++) {
    bool has_code =
        sections.items[i].kind == SECTION_ORIGINAL || sections.items[i].kind == SECTION_MODIFIED;
    // A copy, as a frame that is compiled again has the same original.
    const Object *code = has_code ? object_code(arena, parts->items[next++]->code) : NULL;
    if (code)
      add_section(arena, log, &sections.items[i], code);
  }
}

const char *log_source(const Log *log, const char *file) {
  for (uint32_t i = 0; log->capture && i < log->capture->size; i++) {
    const Object *pair = log->capture->items[i];
    if (pair->kind == OBJECT_TUPLE && pair->size == 2 && object_is_text(pair->items[0], file) &&
        pair->items[1]->kind == OBJECT_STRING)
      return object_text(pair->items[1]);
  }
  return NULL;
}

bool log_read(Arena *arena, const uint8_t *text, size_t size, const Version *version, Log *log) {
  *log = (Log){0};
  if (!input_within_limit(arena, size, "log"))
    return false;
  if (size > 4 && text[2] == '\r' && text[3] == '\n' &&
      version_of_magic((uint16_t)(text[0] | text[1] << 8)))
    read_capture(arena, text, size, log);
  else
    read_text(arena, text_reader(text, size), version, log);
  log->is_from_torch |= log->events.compilations.count || log->events.breaks.count;
  if (!log->frames.count && !log->is_from_torch)
    fail(arena->error, ERROR_INPUT, NONE,
         "no bytecode listing was found: expected the output of dis, or of TORCH_LOGS=bytecode");
  if (arena_ok(arena))
    find_callers(arena, log);
  log->root = arena_ok(arena) ? gather(arena, log) : NULL;
  return log->root != NULL;
}
