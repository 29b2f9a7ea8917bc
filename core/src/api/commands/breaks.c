// `breaks`.
#include "api/job.h"

void command_breaks(Job *job) {
  fail(job->arena->error, ERROR_USAGE, NONE, "breaks is not built yet");
}
