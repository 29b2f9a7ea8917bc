#include "api/job_log.h"

bool job_run_report(Job *job, RunReport *report) {
  job_name(job, 0); // so that all the names are made
  return arena_ok(job->arena) &&
         run_report_make(job->arena, &job->log, &job->functions, job->names, report);
}
