// The commands that make a file.
#include "api/job.h"

#include "analysis/verify.h"
#include "code/assemble.h"
#include "code/decode.h"
#include "report/split_json.h"
#include "text/assembly.h"

#include <stdio.h>

// ---- rewrite ----

// Each stage's memory goes as soon as the next has what it needs, which counts in a huge function.
typedef struct {
  Job *job;
  Arena decoded, rewritten;
} Rewriter;

static const Object *rewrite_function(void *context, uint32_t number, const Object *object) {
  Rewriter *rewriter = context;
  Job *job = rewriter->job;
  (void)number;
  Code *decoded = decode(&rewriter->decoded, job->module.version, object->code, NULL);
  Code *code = passes_run(&rewriter->rewritten, decoded, job->subject.options.passes, &job->scope);
  if (code != decoded)
    arena_reset(&rewriter->decoded);
  object = assemble(&rewriter->rewritten, code);
  arena_reset(&rewriter->decoded);
  arena_reset(&rewriter->rewritten);
  return verified(&rewriter->rewritten, job->module.version, object);
}

void command_rewrite(Job *job) {
  if ((!job_option(job, OPTION_PASSES) &&
       !APPEND(job->arena, job->options[OPTION_PASSES], "all")) ||
      !job_load(job))
    return;
  Rewriter rewriter = {job, arena_scratch(job->arena), arena_scratch(job->arena)};
  job->module.root = functions_replace(job->arena, &job->functions, rewrite_function, &rewriter);
  arena_free(&rewriter.decoded);
  arena_free(&rewriter.rewritten);
  pyc_write(job->arena, &job->module, &job->result->output);
}

// ---- split ----

// "OFFSET", or "FUNCTION:OFFSET".
static void choose_offset(Job *job, uint32_t function, const char *text, Breaks *breaks) {
  const char *colon = strrchr(text, ':');
  uint32_t offset = (uint32_t)job_number(job, OPTION_AT, colon ? colon + 1 : text, INT32_MAX);
  const char *name = colon ? arena_printf(job->arena, "%.*s", (int)(colon - text), text) : NULL;
  if (name)
    function = functions_find(job->arena, &job->functions, name);
  if (function == NONE)
    fail(job->arena->error, ERROR_USAGE, NONE,
         "--at needs --function, or the form FUNCTION:OFFSET");
  else
    (void)APPEND(job->arena, *breaks, (Break){function, offset});
}

bool job_choose(Job *job, uint32_t function, Choice *choice) {
  const char *seed = job_option(job, OPTION_RANDOM);
  for (uint32_t i = 0; i < job->options[OPTION_AT].count && arena_ok(job->arena); i++)
    choose_offset(job, function, job->options[OPTION_AT].items[i], &choice->breaks);
  for (uint32_t i = 0; i < job->options[OPTION_LINE].count && arena_ok(job->arena); i++) {
    int32_t line =
        (int32_t)job_number(job, OPTION_LINE, job->options[OPTION_LINE].items[i], INT32_MAX);
    Break found = choose_line(job->arena, &job->subject, function, line);
    (void)(found.function == NONE ? APPEND(job->arena, choice->empty_lines, (uint32_t)line)
                                  : APPEND(job->arena, choice->breaks, found));
  }
  if (seed)
    choose_at_random(job->arena, &job->subject, function,
                     (uint64_t)job_number(job, OPTION_RANDOM, seed, INT64_MAX), &choice->breaks);
  return arena_ok(job->arena);
}

bool job_choose_markers(Job *job, uint32_t function, Choice *choice) {
  Indices skipped = {0};
  for (uint32_t i = 0; i < job->options[OPTION_SKIP_MARKER].count; i++)
    (void)APPEND(job->arena, skipped,
                 (uint32_t)job_number(job, OPTION_SKIP_MARKER,
                                      job->options[OPTION_SKIP_MARKER].items[i], INT32_MAX));
  return choose_markers(job->arena, &job->subject, function, &skipped, &choice->breaks);
}

void job_report_pieces(Job *job, const Split *split, const Functions *ids, Json list) {
  job_name(job, 0);
  for (uint32_t i = 0; i < split->pieces.count && arena_ok(job->arena); i++) {
    const Piece *piece = &split->pieces.items[i];
    Listing listing;
    if (!job_listing(job, job->arena, piece->object, &listing))
      return;
    listing.written = piece->code;
    Json object = json_object(list, NULL);
    if (ids)
      json_index(object, "id", map_get(&ids->numbers, piece->object));
    piece_report(piece, job->names, object);
    listing_report(&listing, object);
  }
}

void job_report_refusals(Job *job, const SplitResult *split, Json list) {
  for (uint32_t i = 0; i < split->refusals.count; i++) {
    const Refusal *refusal = &split->refusals.items[i];
    Json row = json_object(list, NULL);
    json_string(row, "function", job_name(job, refusal->at.function));
    json_number(row, "offset", refusal->at.offset);
    json_string(row, "reason", refusal->reason);
  }
}

static void report_splits(Job *job, const SplitResult *result) {
  Json report = job_report_start(job);
  Json splits = json_array(report, "splits");
  for (uint32_t i = 0; i < result->splits.count; i++) {
    const Split *split = &result->splits.items[i];
    Json row = json_object(splits, NULL);
    json_string(row, "function", job_name(job, split->function));
    Json breaks = json_array(row, "breaks");
    for (uint32_t nth = 0; nth < split->breaks.count; nth++)
      json_number(breaks, NULL, split->breaks.items[nth]);
    job_report_pieces(job, split, NULL, json_array(row, "pieces"));
  }
  job_report_refusals(job, result, json_array(report, "refusals"));
  json_print(report, &job->result->report);
}

void command_split(Job *job) {
  Error *error = job->arena->error;
  uint32_t function = job_load(job) ? job_function(job) : NONE;
  bool is_told =
      job_option(job, OPTION_AT) || job_option(job, OPTION_LINE) || job_option(job, OPTION_RANDOM);
  bool json = job_option(job, OPTION_JSON) != NULL;
  Choice choice = {0};
  SplitResult result;
  if (failed(error) ||
      !(is_told
            ? job_choose(job, function, &choice)
            : job_choose_markers(job, job->subject.options.nested ? NONE : function, &choice)) ||
      !split_module(job->arena, &job->subject, choice.breaks.items, choice.breaks.count,
                    json ? DESCRIBE_ALL : NONE, &result))
    return;
  if (json)
    report_splits(job, &result);
  if (choice.empty_lines.count)
    fail(error, ERROR_REFUSED, NONE, "line %u has no point at which to break",
         choice.empty_lines.items[0]);
  const Refusal *first = result.refusals.count ? result.refusals.items : NULL;
  if (first)
    fail(error, ERROR_REFUSED, first->at.offset, "%.80s, offset %u: %s",
         job_name(job, first->at.function), first->at.offset, first->reason);
  job->module.root = result.root;
  if (!failed(error) && pyc_write(job->arena, &job->module, &job->result->output) &&
      !choice.breaks.count)
    (void)snprintf(error->message, sizeof error->message, "nothing was split: there is no %s",
                   is_told ? "point that can be" : "graph_break() marker, and no break was given");
}

// ---- text and asm ----

void command_text(Job *job) {
  uint32_t function = job_load(job) ? job_function(job) : NONE;
  if (function != NONE)
    job->module = (Module){.version = job->module.version,
                           .root = job->functions.list.items[function].object,
                           .size = job->size};
  if (arena_ok(job->arena))
    assembly_write(job->arena, &job->module, &job->result->output);
}

void command_asm(Job *job) {
  TextFaults faults = {0};
  Error *error = job->arena->error;
  if (assembly_read(job->arena, job->input, job->size, &job->module, &faults) && !faults.count)
    pyc_write(job->arena, &job->module, &job->result->output);
  if (faults.count)
    fail(error, ERROR_BYTECODE, faults.items[0].line, "%s", faults.items[0].fault.message);
  error_name_line(error);
}
