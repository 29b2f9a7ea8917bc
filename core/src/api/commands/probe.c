// `probe`.
#include "api/job.h"

void command_probe(Job *job) {
  fail(job->arena->error, ERROR_USAGE, NONE, "probe is not built yet");
}
