#include "api/job.h"

#include "api/split_options.h"
#include "base/scan.h"

int64_t job_number(Job *job, Option option, const char *text, int64_t most) {
  Reader reader = {.bytes = (const uint8_t *)text, .size = strlen(text)};
  int64_t number = 0;
  if (!scan_integer(&reader, 0, most, &number) || !scan_blanks(&reader))
    fail(job->arena->error, ERROR_USAGE, NONE,
         "--%s needs a whole number from 0 to %lld, not '%.40s'", option_info(option)->name,
         (long long)most, text);
  return number;
}

const Version *job_stated_version(Job *job) {
  const char *python = job_option(job, OPTION_PYTHON);
  return python ? version_required(job->arena->error, python) : NULL;
}

bool job_load(Job *job) {
  bool is_log = job_option(job, OPTION_LOG) != NULL;
  const Version *stated_version = job_stated_version(job);
  if (!arena_ok(job->arena) || !input_read(job->kept, is_log, stated_version))
    return false;
  if (is_log && !job->kept->log.has_bytecode && !job->needs_no_bytecode)
    return fail(job->arena->error, ERROR_INPUT, NONE,
                "no bytecode listing was found: this log needs TORCH_LOGS=bytecode");
  job->module = job->kept->module;
  job->functions = job->kept->functions;
  job->log = job->kept->log;
  job->names = job->kept->names;
  job->scope = (Scope){job->module.version, &job->functions};
  job->subject = (SplitSubject){&job->module, &job->functions, &job->scope};
  return job_split_options(job, &job->subject.options);
}

uint32_t job_function(Job *job) {
  const char *name = job_option(job, OPTION_FUNCTION);
  return name ? functions_find(job->arena, &job->functions, name) : NONE;
}

uint32_t job_function_if_any(Job *job) {
  uint32_t function = job_function(job);
  error_catch(job->arena->error, ERROR_USAGE, &(Error){0});
  return function;
}

uint32_t job_required_function(Job *job) {
  if (!job_option(job, OPTION_FUNCTION))
    fail(job->arena->error, ERROR_USAGE, NONE, "say which function with --function");
  return arena_ok(job->arena) && job_load(job) ? job_function(job) : NONE;
}

// A log's root stands for no code.
bool job_covers(const Job *job, uint32_t chosen, uint32_t function) {
  return chosen == NONE ? function || !job->log.root : chosen == function;
}

const char *job_name(Job *job, uint32_t function) {
  if (!job->names)
    job->names = job->kept->names = functions_unique_names(&job->kept->arena, &job->functions);
  return job->names ? job->names[function] : "";
}

Json job_report_start(Job *job) {
  Json report = json_object(json_start(job->arena), NULL);
  json_string(report, "python", job->module.version->name);
  json_bool(report, "hasExceptionTable", job->module.version->has_exception_table);
  return report;
}
