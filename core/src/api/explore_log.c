// The frames of a log, and one of them in full.
#include "api/explore_log.h"

#include "api/log_report.h"
#include "base/utf8.h"
#include "report/split_json.h"
#include "text/log_roles.h"

static void report_chosen(Job *job, const OverviewFrame *chosen, Json object) {
  const Compilation *compilation =
      chosen && chosen->compilation ? chosen->compilation : &(Compilation){0};
  const Object *code = chosen && chosen->frame ? chosen->frame->original : NULL;
  const char *source =
      code ? log_source(&job->log, object_text(code->code->header.filename)) : NULL;
  json_lines(object, "graph", lines_joined(job->arena, &compilation->graph));
  json_lines(object, "guards", lines_joined(job->arena, &compilation->guards));
  json_lines(object, "source",
             source && is_utf8((const uint8_t *)source, strlen(source)) ? source : NULL);
}

static void report_functions(const Overview *overview, Json list) {
  for (uint32_t i = 0; i < overview->frames.count && overview->frames.items[i].frame; i++) {
    const OverviewFrame *one = &overview->frames.items[i];
    Json row = json_object(list, NULL);
    json_string(row, "function", one->function);
    json_string(row, "name", one->name);
    json_number(row, "firstLine", one->frame->first->code->header.first_line);
    Json frame = json_object(row, "frame");
    json_string(frame, "id", one->id);
    json_index(frame, "rank", (uint32_t)one->frame->rank);
    json_string(frame, "caller",
                one->frame->caller == NONE ? NULL
                                           : overview->frames.items[one->frame->caller].function);
  }
}

static void report_modified(Job *job, const LogFrame *frame, Json list) {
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

static const OverviewFrame *chosen_frame(Job *job, const Overview *overview) {
  const char *name = job_option(job, OPTION_FUNCTION);
  uint32_t function = job_function_if_any(job);
  for (uint32_t i = 0; name && i < overview->frames.count; i++) {
    const OverviewFrame *one = &overview->frames.items[i];
    if (strcmp(one->function, function == NONE ? name : job_name(job, function)) == 0)
      return one;
  }
  return overview->frames.count ? overview->frames.items : NULL;
}

void explore_log(Job *job, Json report) {
  Overview overview;
  if (!overview_make(job, &overview))
    return;
  report_functions(&overview, json_array(report, "functions"));
  const OverviewFrame *chosen = chosen_frame(job, &overview);
  const LogFrame *frame = chosen ? chosen->frame : NULL;
  json_string(report, "function", chosen ? chosen->function : "");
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
  json_bool(about, "fromTorch", job->log.is_from_torch);
  json_number(about, "lines", job->log.lines);
  json_number(about, "linesUnderstood", job->log.lines_understood);
  reading_report(job, about);
  overview_report(job, &overview, about);
  report_chosen(job, chosen, json_object(about, "chosen"));
}
