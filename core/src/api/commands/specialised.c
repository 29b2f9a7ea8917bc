// `specialised`: the table by which the page reads what the interpreter made of a run's code.
#include "api/job.h"

#include "opcodes/help.h"

void command_specialised(Job *job) {
  const char *name = job_option(job, OPTION_PYTHON);
  const Version *version = version_required(job->arena->error, name ? name : "");
  if (!version)
    return;
  Json report = json_object(json_start(job->arena), NULL);
  Json list = json_array(report, "opcodes");
  for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++) {
    const Specialised *form = specialised_numbered(version, (uint8_t)opcode);
    if (!form)
      continue;
    Json row = json_object(list, NULL);
    json_number(row, "opcode", opcode);
    json_string(row, "name", form->name);
    json_string(row, "base", op_name(form->base));
    json_string(row, "help", specialised_help(form));
  }
  json_print(report, &job->result->report);
}
