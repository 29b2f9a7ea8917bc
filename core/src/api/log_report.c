#include "api/log_report.h"

#include "base/utf8.h"

bool overview_make(Job *job, Overview *overview) {
  const Log *log = &job->log;
  const Compilation *compilations = log->events.compilations.items;
  *overview = (Overview){.of_compilation = arena_nones(job->arena, log->events.compilations.count)};
  for (uint32_t i = 0; i < log->frames.count && arena_ok(job->arena); i++) {
    const LogFrame *frame = &log->frames.items[i];
    uint32_t number = log_events_find(&log->events, frame->rank, frame->id);
    const char *function = job_name(job, map_get(&job->functions.numbers, frame->first));
    if (number != NONE)
      overview->of_compilation[number] = i;
    (void)APPEND(job->arena, overview->frames,
                 (OverviewFrame){frame, number == NONE ? NULL : &compilations[number], function,
                                 object_text(frame->first->code->header.name), frame->id});
  }
  for (uint32_t i = 0; i < log->events.compilations.count && arena_ok(job->arena); i++) {
    const Compilation *one = &compilations[i];
    if (overview->of_compilation[i] != NONE)
      continue;
    const char *function =
        one->rank < 0 ? arena_printf(job->arena, "frame %s", one->id)
                      : arena_printf(job->arena, "frame %s of rank %d", one->id, one->rank);
    overview->of_compilation[i] = overview->frames.count;
    (void)APPEND(job->arena, overview->frames,
                 (OverviewFrame){NULL, one, function, one->name, one->id});
  }
  return arena_ok(job->arena);
}

const OverviewFrame *overview_frame_of(const Overview *overview, const GraphBreak *graph_break) {
  return graph_break->compilation == NONE
             ? NULL
             : &overview->frames.items[overview->of_compilation[graph_break->compilation]];
}

const char *overview_outcome(const Overview *overview, const GraphBreak *graph_break) {
  const OverviewFrame *frame = overview_frame_of(overview, graph_break);
  if (graph_break->gives_up || (frame && frame->compilation->skipped))
    return "skipped";
  // PyTorch 2.10 gives up on a loop without a word: it neither traces again nor prints modified
  // code.
  if (frame && frame->frame && (frame->frame->modified || !frame->compilation->restarted))
    return frame->frame->modified ? "resumed" : "skipped";
  return frame && frame->compilation->restarted ? "resumed" : NULL;
}

const char *overview_advice(const Log *log) {
  bool has_resume = false;
  for (uint32_t i = 0; i < log->frames.count; i++)
    has_resume |= log->frames.items[i].caller != NONE || !log->frames.items[i].modified;
  if (!log->frames.count)
    return "This log has no bytecode. Run again with TORCH_LOGS=bytecode,graph_breaks to see each "
           "split.";
  if (!log->events.breaks.count && (has_resume || !log->is_from_torch) && !log->capture)
    return "This log does not say why anything broke. Run with TORCH_LOGS=bytecode,graph_breaks to "
           "see the reasons.";
  return NULL;
}

const char *lines_joined(Arena *arena, const TextLines *lines) {
  Buffer text = {.error = arena->error};
  for (uint32_t i = 0; i < lines->count && arena_ok(arena); i++) {
    const char *line = printable(
        arena, arena_printf(arena, "%.*s", (int)lines->items[i].size, lines->items[i].bytes));
    put_text(&text, line ? line : "");
    put_text(&text, "\n");
  }
  const char *joined = buffer_finish(&text, arena);
  return lines->count ? joined : NULL;
}

static void report_break(const Overview *overview, const GraphBreak *one, Json row) {
  const OverviewFrame *frame = overview_frame_of(overview, one);
  json_string(row, "file", one->file);
  json_index(row, "line", (uint32_t)one->line);
  json_string(row, "reason", one->reason);
  json_string(row, "explanation", one->explanation);
  Json hints = json_array(row, "hints");
  for (uint32_t i = 0; i < one->hints.count; i++)
    json_string(hints, NULL, one->hints.items[i]);
  json_string(row, "context", one->context);
  json_string(row, "link", one->link);
  Json stack = json_array(row, "stack");
  for (uint32_t i = 0; i < one->stack.count; i++) {
    Json entry = json_object(stack, NULL);
    json_string(entry, "file", one->stack.items[i].file);
    json_number(entry, "line", one->stack.items[i].line);
    json_string(entry, "name", one->stack.items[i].name);
    json_string(entry, "text", one->stack.items[i].text);
  }
  json_string(row, "frame", frame ? frame->id : NULL);
  json_string(row, "function", frame ? frame->function : NULL);
  json_string(row, "outcome", overview_outcome(overview, one));
}

static void report_frame(const Overview *overview, const OverviewFrame *one, Json row) {
  const Compilation *compilation = one->compilation ? one->compilation : &(Compilation){.line = -1};
  const CodeHeader *header = one->frame ? &one->frame->first->code->header : NULL;
  json_string(row, "function", one->function);
  json_string(row, "name", one->name);
  json_string(row, "id", one->id);
  json_index(row, "rank", (uint32_t)(one->frame ? one->frame->rank : compilation->rank));
  json_string(row, "caller",
              one->frame && one->frame->caller != NONE
                  ? overview->frames.items[one->frame->caller].function
                  : NULL);
  json_string(row, "file", header ? object_text(header->filename) : compilation->file);
  json_index(row, "firstLine", (uint32_t)(header ? header->first_line : compilation->line));
  json_bool(row, "hasBytecode", one->frame != NULL);
  json_lines(row, "recompile", lines_joined(row.arena, &compilation->recompile));
  json_string(row, "skipped", compilation->skipped);
}

void overview_report(Job *job, const Overview *overview, Json object) {
  Json breaks = json_array(object, "breaks"), frames = json_array(object, "frames");
  for (uint32_t i = 0; i < job->log.events.breaks.count; i++)
    report_break(overview, &job->log.events.breaks.items[i], json_object(breaks, NULL));
  for (uint32_t i = 0; i < overview->frames.count; i++)
    report_frame(overview, &overview->frames.items[i], json_object(frames, NULL));
  json_string(object, "advice", overview_advice(&job->log));
}

// ---- How the text was read ----

const char *reading_doubt(Job *job) {
  const Log *log = &job->log;
  if (job_option(job, OPTION_PYTHON) || !(log->fitting & (log->fitting - 1)))
    return NULL;
  Buffer words = {.error = job->arena->error};
  put_text(&words, "This text fits Python ");
  for (size_t i = 0, named = 0; i < VERSION_COUNT; i++)
    if (log->fitting >> i & 1)
      put_format(&words, "%s%s",
                 !named++                  ? ""
                 : log->fitting >> (i + 1) ? ", "
                                           : " and ",
                 version_at(i)->name);
  put_format(&words, ", and is read as %s. %s on that choice.", log->version->name,
             log->lacks_offsets ? "The offsets and bytes depend" : "The bytes depend");
  return buffer_finish(&words, job->arena);
}

void reading_report(Job *job, Json object) {
  Json fitting = json_array(object, "pythons"), problems = json_array(object, "problems");
  for (size_t i = 0; i < VERSION_COUNT; i++)
    if (job->log.fitting >> i & 1)
      json_string(fitting, NULL, version_at(i)->name);
  json_string(object, "doubt", reading_doubt(job));
  for (uint32_t i = 0; i < job->log.problems.count; i++) {
    Json row = json_object(problems, NULL);
    json_number(row, "line", job->log.problems.items[i].line);
    json_string(row, "cause", job->log.problems.items[i].cause);
  }
}

void reading_print(Job *job) {
  const char *doubt = reading_doubt(job);
  if (doubt)
    put_format(&job->result->report, "# %s\n", doubt);
  for (uint32_t i = 0; i < job->log.problems.count; i++)
    put_format(&job->result->report, "# Line %u was left out: %s.\n",
               job->log.problems.items[i].line, job->log.problems.items[i].cause);
}
