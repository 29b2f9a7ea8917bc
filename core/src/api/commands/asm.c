// `asm`: makes a .pyc of assembly text.
#include "api/job.h"

#include "text/assembly.h"

void command_asm(Job *job) {
  TextFaults faults = {0};
  Error *error = job->arena->error;
  if (assembly_read(job->arena, job->input, job->size, &job->module, &faults) && !faults.count)
    pyc_write(job->arena, &job->module, &job->result->output);
  if (faults.count)
    fail(error, ERROR_BYTECODE, faults.items[0].line, "%s", faults.items[0].fault.message);
  error_name_line(error);
}
