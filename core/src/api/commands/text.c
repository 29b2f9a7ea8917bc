// `text`: writes a module, or one function, as assembly.
#include "api/job.h"

#include "text/assembly.h"

void command_text(Job *job) {
  uint32_t function = job_load(job) ? job_function(job) : NONE;
  if (function != NONE)
    job->module = (Module){.version = job->module.version,
                           .root = job->functions.list.items[function].object,
                           .size = job->size};
  if (arena_ok(job->arena))
    assembly_write(job->arena, &job->module, &job->result->output);
}
