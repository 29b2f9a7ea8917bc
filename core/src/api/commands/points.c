// `points`: lists where in a function a break can go.
#include "api/job.h"

#include "base/utf8.h"
#include "report/split_json.h"

void command_points(Job *job) {
  uint32_t function = job_required_function(job);
  Points points = {0};
  if (function == NONE || !points_find(job->arena, &job->subject, function, &points))
    return;
  if (job_option(job, OPTION_JSON)) {
    Json list = json_array(json_start(job->arena), NULL);
    points_report(&points, list);
    json_print(list, &job->result->report);
    return;
  }
  for (uint32_t i = 0; i < points.count; i++) {
    const Point *point = &points.items[i];
    const char *verdict = printable(job->arena, point->refusal ? point->refusal : "splittable");
    put_format(&job->result->report, point->line < 0 ? "offset %u, no line" : "offset %u, line %d",
               point->offset, point->line);
    put_format(&job->result->report, ": %s", verdict ? verdict : "");
    if (point->dynamo_refusal && !point->refusal)
      put_format(&job->result->report, " (%s)", point->dynamo_refusal);
    put_byte(&job->result->report, '\n');
  }
}
