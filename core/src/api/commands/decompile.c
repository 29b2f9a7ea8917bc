// `decompile`.
#include "api/job.h"

void command_decompile(Job *job) {
  fail(job->arena->error, ERROR_USAGE, NONE, "decompile is not built yet");
}
