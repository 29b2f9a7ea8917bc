// `points`: lists where in a function a break can go.
#include "api/job.h"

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
  points_print(job->arena, &points, &job->result->report);
}
