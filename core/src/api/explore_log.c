// The frames of a log, and one of them in full.
#include "api/explore_log.h"

#include "api/job_log.h"
#include "log/roles.h"
#include "report/split_json.h"

static void report_modified(Job *job, const Frame *frame, Json list) {
  Listing original = {0}, modified;
  if ((frame->original && !job_listing(job, job->arena, frame->original, &original)) ||
      !job_listing(job, job->arena, frame->modified, &modified))
    return;
  if (modified.stacks)
    modified.written = roles_of_modified(job->arena, &job->scope, modified.code,
                                         original.stacks ? original.code : NULL);
  Json object = json_object(list, NULL);
  json_index(object, "id", map_get(&job->functions.numbers, frame->modified));
  piece_report(&(Piece){.kind = PIECE_WHOLE, .object = frame->modified}, job->names, object);
  listing_report(&modified, object);
}

// The one that --function names, or else the first that has bytecode, or else the first.
static uint32_t chosen_frame(Job *job, const RunReport *run) {
  const char *name = job_option(job, OPTION_FUNCTION);
  uint32_t function = job_function_if_any(job), count = job->log.run.frames.count;
  if (function != NONE)
    name = job_name(job, function);
  for (uint32_t i = 0; name && i < count; i++)
    if (strcmp(run->functions[i], name) == 0)
      return i;
  for (uint32_t i = 0; i < count; i++)
    if (frame_code(&job->log.run.frames.items[i]))
      return i;
  return count ? 0 : NONE;
}

void explore_log(Job *job, Json report) {
  RunReport run;
  if (!job_run_report(job, &run))
    return;
  run_functions_json(&run, json_array(report, "functions"));
  uint32_t chosen = chosen_frame(job, &run);
  const Frame *frame = chosen == NONE ? NULL : &job->log.run.frames.items[chosen];
  json_string(report, "function", frame ? run.functions[chosen] : "");
  if (frame && frame->original)
    job_report_original(job, frame->original, report);
  Json pieces = json_array(report, "pieces");
  if (frame && frame->modified)
    report_modified(job, frame, pieces);
  json_array(report, "points");
  json_array(report, "breaks");
  json_array(report, "refusals");
  json_array(report, "emptyLines");
  Json about = json_object(report, "log");
  reading_report_json(&job->log, about);
  run_report_json(&run, NULL, about);
  run_details_json(&run, frame, about);
}
