#include "report/run_report.h"

#include "log/names.h"

static const char *name_without_code(Arena *arena, const Frame *frame, uint32_t number) {
  if (!id_is_known(frame->id))
    return arena_printf(arena, "frame #%u", number + 1);
  const char *rank = frame->rank < 0 ? "" : arena_printf(arena, " of rank %d", frame->rank);
  const char *run = frame->run ? arena_printf(arena, " in run %u", frame->run + 1) : "";
  return arena_printf(arena, "frame %s%s%s", or_empty(id_text(arena, frame->id)), or_empty(rank),
                      or_empty(run));
}

bool run_report_make(Arena *arena, const Log *log, const Functions *functions,
                     const char *const *code_names, RunReport *report) {
  *report = (RunReport){log, .functions = NEW(arena, const char *, log->run.frames.count)};
  for (uint32_t i = 0; i < log->run.frames.count && arena_ok(arena); i++) {
    const Frame *frame = &log->run.frames.items[i];
    const Object *code = frame_code(frame);
    report->functions[i] =
        code ? code_names[map_get(&functions->numbers, code)] : name_without_code(arena, frame, i);
  }
  return arena_ok(arena) && causes_find(arena, &log->run, &report->causes);
}

const char *run_headline(Arena *arena, const Causes *causes) {
  Buffer text = {.error = arena->error};
  uint32_t breaks = causes->run->breaks.count, places = causes->sites.count;
  uint32_t uncompiled = causes->uncompiled.count, recompiles = 0;
  for (uint32_t i = 0; i < causes->recompiles.count; i++)
    recompiles += causes->recompiles.items[i].frames.count;
  if (breaks)
    put_format(&text, "%u break%s at %u place%s", breaks, plural(breaks), places, plural(places));
  else
    put_text(&text, "No graph break is logged");
  if (causes->graph_count)
    put_format(&text, ", %u graph%s", causes->graph_count, plural(causes->graph_count));
  if (recompiles)
    put_format(&text, ", %u recompile%s", recompiles, plural(recompiles));
  if (causes->ranks.count > 1)
    put_format(&text, ", on %u ranks", causes->ranks.count);
  if (causes->run->run_count > 1)
    put_format(&text, ", in %u runs", causes->run->run_count);
  if (uncompiled)
    put_format(&text, "; %u function%s not compiled", uncompiled, plural(uncompiled));
  return buffer_finish(&text, arena);
}

const char *comparison_headline(Arena *arena, const Comparison *comparison) {
  Buffer text = {.error = arena->error};
  uint32_t added = comparison->added.count, lost = comparison->lost.count;
  put_format(&text, "%u place%s added, %u gone", added, plural(added), comparison->gone.count);
  if (lost)
    put_format(&text, "; %u function%s no longer compiled", lost, plural(lost));
  return buffer_finish(&text, arena);
}

// A break that was an error is told of whatever TORCH_LOGS says.
static bool lacks_reasons(const Log *log) {
  bool has_broken = !log->is_from_torch;
  for (uint32_t i = 0; i < log->run.breaks.count; i++)
    if (log->run.breaks.items[i].effect != EFFECT_STOPPED &&
        !log->run.breaks.items[i].account->is_warning)
      return false;
  for (uint32_t i = 0; i < log->run.frames.count; i++) {
    const Frame *frame = &log->run.frames.items[i];
    has_broken |= name_is_resume(frame->function.name) || frame_resume_count(frame) > 0;
  }
  return has_broken && !log->is_capture;
}

// A frame that reached the limit is never listed.
static bool lacks_bytecode(const Log *log) {
  for (uint32_t i = 0; i < log->run.frames.count; i++)
    if (log->run.frames.items[i].told.is_listed)
      return false;
  return !log->has_bytecode;
}

const char *run_advice(const Log *log) {
  for (uint32_t i = 0; i < log->run.frames.count; i++) {
    const Frame *frame = &log->run.frames.items[i];
    if (frame->told.is_broken_off && frame->fate == FATE_UNKNOWN)
      return "This trace does not say whether its last break was an error, or made Dynamo skip the "
             "frame. A log with TORCH_LOGS=bytecode,graph_breaks does.";
  }
  if (lacks_bytecode(log))
    return "This log has no bytecode. Run again with TORCH_LOGS=bytecode,graph_breaks to see each "
           "split.";
  if (lacks_reasons(log))
    return "This log does not say why anything broke. Run with TORCH_LOGS=bytecode,graph_breaks to "
           "see the reasons.";
  return NULL;
}

const char *reading_doubt(Arena *arena, const Log *log) {
  if (log->is_version_stated || !(log->fitting & (log->fitting - 1)))
    return NULL;
  Buffer words = {.error = arena->error};
  const char *before = "This text fits Python ";
  for (size_t i = 0; i < VERSION_COUNT; i++) {
    if (!(log->fitting >> i & 1))
      continue;
    put_format(&words, "%s%s", before, version_at(i)->name);
    uint32_t rest = log->fitting >> (i + 1);
    before = rest & (rest - 1) ? ", " : " and ";
  }
  put_format(&words, ", and is read as %s. %s on that choice.", log->version->name,
             log->lacks_offsets ? "The offsets and bytes depend" : "The bytes depend");
  return buffer_finish(&words, arena);
}
