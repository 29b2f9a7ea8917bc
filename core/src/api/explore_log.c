// The frames of a log, and one of them in full.
#include "api/explore_log.h"

#include "api/split_request.h"

static const Object *first_code(const LogFrame *frame) {
  return frame->original ? frame->original : frame->modified;
}

static const char *frame_name(Job *job, uint32_t frame) {
  return frame == NONE ? NULL
                       : job_name(job, map_get(&job->functions.numbers,
                                               first_code(&job->log.frames.items[frame])));
}

static void report_log(Job *job, Json report) {
  const Log *log = &job->log;
  Json about = json_object(report, "log");
  json_bool(about, "fromTorch", log->is_from_torch);
  json_number(about, "lines", log->lines);
  json_number(about, "linesUnderstood", log->lines_understood);
  Json fitting = json_array(about, "pythons");
  for (size_t i = 0; i < VERSION_COUNT; i++)
    if (log->fitting >> i & 1)
      json_string(fitting, NULL, version_at(i)->name);
}

void explore_log(Job *job, Json report) {
  const LogFrame *frames = job->log.frames.items;
  uint32_t function = job_function_if_any(job);
  uint32_t chosen = 0;
  Json list = json_array(report, "functions");
  for (uint32_t i = 0; i < job->log.frames.count; i++) {
    const Object *code = first_code(&frames[i]);
    Json row = json_object(list, NULL);
    json_string(row, "function", frame_name(job, i));
    json_string(row, "name", object_text(code->code->header.name));
    json_number(row, "firstLine", code->code->header.first_line);
    Json frame = json_object(row, "frame");
    json_string(frame, "id", frames[i].id);
    json_index(frame, "rank", (uint32_t)frames[i].rank);
    json_string(frame, "caller", frame_name(job, frames[i].caller));
    chosen = map_get(&job->functions.numbers, code) == function ? i : chosen;
  }
  json_string(report, "function", frame_name(job, chosen));
  if (frames[chosen].original)
    job_report_original(job, frames[chosen].original, report);
  Piece modified = {.kind = PIECE_WHOLE, .object = frames[chosen].modified};
  job_report_pieces(job, &(Split){.pieces = {&modified, modified.object != NULL}}, &job->functions,
                    json_array(report, "pieces"));
  json_array(report, "points");
  json_array(report, "breaks");
  json_array(report, "refusals");
  json_array(report, "emptyLines");
  report_log(job, report);
}
