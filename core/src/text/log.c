// Chooses the version, and puts a log's listings together into frames.
#include "text/log.h"

#include "base/scan.h"
#include "format/line_table.h"

// A frame's listings, and a resume frame and its caller, are looked for this far apart.
enum { MAX_DISTANCE = 256 };

static const LogRow *first_misfit(Arena *arena, const LogSections *sections,
                                  const Version *version) {
  Arena scratch = arena_scratch(arena);
  const LogRow *misfit = NULL;
  for (uint32_t i = 0; i < sections->count && !misfit; i++) {
    misfit =
        sections->items[i].rows.count ? log_misfit(&scratch, &sections->items[i], version) : NULL;
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  return misfit;
}

static bool choose_version(Arena *arena, const LogSections *sections, const Version *wanted,
                           Log *log) {
  const LogRow *furthest = NULL;
  for (size_t i = 0; i < VERSION_COUNT; i++) {
    const Version *version = version_at(i);
    const LogRow *misfit = first_misfit(arena, sections, version);
    log->fitting |= (uint32_t)!misfit << i;
    if (wanted && wanted != version)
      continue;
    if (misfit && (!furthest || misfit->text_line > furthest->text_line))
      furthest = misfit;
    if (!misfit && (!log->version || version->dynamo_supported))
      log->version = version;
  }
  return log->version ||
         (furthest && fail(arena->error, ERROR_INPUT, furthest->text_line,
                           "%s, as printed here, does not fit %s%s: its name, offset or argument "
                           "differs, or lines before it are missing",
                           op_name(furthest->op), wanted ? "Python " : "any supported Python",
                           wanted ? wanted->name : ""));
}

static const CodeObject *code_of(const LogFrame *frame) {
  return (frame->original ? frame->original : frame->modified)->code;
}

static LogFrame *frame_awaiting(Log *log, const LogSection *section) {
  for (uint32_t i = log->frames.count; i-- > 0 && log->frames.count - i < MAX_DISTANCE;) {
    LogFrame *frame = &log->frames.items[i];
    const CodeHeader *header = &code_of(frame)->header;
    bool same_id = !frame->id || !section->id || strcmp(frame->id, section->id) == 0;
    if (!frame->modified && frame->rank == section->rank && same_id &&
        header->first_line == section->line && object_same(header->name, section->name))
      return frame;
  }
  return NULL;
}

// "f" for torch_dynamo_resume_in_f_at_6, and any other name as it is.
static Reader base_name(const Object *name) {
  static const char START[] = "torch_dynamo_resume_in_";
  Reader base = {.bytes = name->bytes, .size = name->size};
  if (strncmp(object_text(name), START, strlen(START)) != 0)
    return base;
  base.at = strlen(START);
  for (Reader rest = base; scan_past(&rest, "_at_");)
    base.size = rest.at - strlen("_at_");
  return base;
}

// The caller's modified code runs the breaking instruction, so has its line.
static uint32_t find_caller(const Log *log, uint32_t index) {
  const LogFrame *frame = &log->frames.items[index];
  const CodeHeader *header = &code_of(frame)->header;
  Reader base = base_name(header->name);
  uint32_t nearest = NONE;
  for (uint32_t i = index; base.at && i-- > 0 && index - i < MAX_DISTANCE;) {
    const LogFrame *earlier = &log->frames.items[i];
    const CodeHeader *other = &code_of(earlier)->header;
    Reader other_base = base_name(other->name);
    if (earlier->rank != frame->rank || !object_same(other->filename, header->filename) ||
        object_same(other->name, header->name) || reader_left(&base) != reader_left(&other_base) ||
        memcmp(base.bytes + base.at, other_base.bytes + other_base.at, reader_left(&base)) != 0)
      continue;
    if (earlier->modified && has_line(log->version, earlier->modified->code, header->first_line))
      return i;
    nearest = nearest == NONE ? i : nearest;
  }
  return nearest;
}

static void add_section(Arena *arena, Log *log, const LogSection *section, const Object *code) {
  bool modified = section->kind == SECTION_MODIFIED;
  LogFrame *frame = modified ? frame_awaiting(log, section) : NULL;
  log->is_from_torch |= section->kind != SECTION_PLAIN;
  if (frame)
    frame->modified = code;
  else
    (void)APPEND(
        arena, log->frames,
        (LogFrame){modified ? NULL : code, modified ? code : NULL, section->id, section->rank});
}

static const Object *gather(Arena *arena, const Log *log) {
  LIST(const Object *) all = {0};
  for (const LogFrame *frame = log->frames.items; frame < log->frames.items + log->frames.count;
       frame++)
    if ((frame->original && !APPEND(arena, all, frame->original)) ||
        (frame->modified && !APPEND(arena, all, frame->modified)))
      return NULL;
  CodeObject root = *code_of(log->frames.items);
  root.header.name = object_string(arena, "<log>");
  root.header.qualified_name = root.header.qualified_name ? root.header.name : NULL;
  root.constants = object_tuple(arena, all.items, all.count);
  return object_code(arena, &root);
}

bool log_read(Arena *arena, const uint8_t *text, size_t size, const Version *version, Log *log) {
  LogSections sections = {0};
  size_t budget = (1 << 18) + size;
  *log = (Log){0};
  if (!input_within_limit(arena, size, "log") ||
      !log_find_sections(arena, text_reader(text, size), &sections, log) ||
      !choose_version(arena, &sections, version, log))
    return false;
  Arena scratch = arena_scratch(arena);
  for (uint32_t i = 0; i < sections.count && arena_ok(arena); i++) {
    const Object *code = sections.items[i].rows.count
                             ? log_code(&scratch, &sections.items[i], log->version, &budget)
                             : NULL;
    if (code)
      add_section(arena, log, &sections.items[i], code);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  for (uint32_t i = 0; i < log->frames.count; i++)
    log->frames.items[i].caller = find_caller(log, i);
  if (!log->frames.count)
    fail(arena->error, ERROR_INPUT, NONE,
         "no bytecode listing was found: expected the output of dis, or of TORCH_LOGS=bytecode");
  log->root = arena_ok(arena) ? gather(arena, log) : NULL;
  return log->root != NULL;
}
