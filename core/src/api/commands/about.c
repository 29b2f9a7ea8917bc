// `about`: says what this build knows.
#include "api/job.h"

#include "report/split_json.h"

static void report_options(Json list) {
  for (Option option = 0; option < OPTION_COUNT; option++) {
    const OptionInfo *info = option_info(option);
    if (info->is_for_page)
      continue;
    Json row = json_object(list, NULL);
    json_string(row, "name", info->name);
    json_string(row, "value", info->value);
    json_string(row, "summary", info->summary);
    Json commands = json_array(row, "commands");
    for (size_t i = 0; command_at(i); i++)
      if (!command_at(i)->is_for_page && command_takes(command_at(i), option))
        json_string(commands, NULL, command_at(i)->name);
  }
}

void command_about(Job *job) {
  Json report = json_object(json_start(job->arena), NULL);
  json_string(report, "version", opsplit_version());
  about_report(report);
  report_options(json_array(report, "options"));
  json_print(report, &job->result->report);
}
