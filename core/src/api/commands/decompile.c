// `decompile`: the code as Python.
#include "api/job.h"

#include "api/result.h"
#include "base/utf8.h"
#include "report/python_json.h"

// It evaluates annotations or type parameters, which its parent's text spells.
static bool is_helper(const Functions *functions, uint32_t function) {
  return functions->list.items[function].parent != NONE &&
         code_is_helper(function_code(functions, function));
}

static uint32_t shown_in(const Functions *functions, uint32_t function) {
  while (is_helper(functions, function))
    function = functions->list.items[function].parent;
  return function;
}

// Gives how much it added.
static size_t show(Job *job, Arena *arena, const Decompiled *decompiled, uint32_t function,
                   Json list) {
  if (job_option(job, OPTION_JSON)) {
    Json object = json_object(json_start(arena), NULL);
    json_string(object, "function", job_name(job, function));
    json_number(object, "id", function);
    if (is_helper(&job->functions, function))
      json_number(object, "shownIn", shown_in(&job->functions, function));
    decompiled_report(decompiled, &job->functions, object);
    return json_adopt(list, object);
  }
  Buffer *text = &job->result->report;
  put_text(text, text->size ? "\n" : "");
  if (decompiled->inexact)
    put_format(text, "# Not exact: %s.\n", decompiled->inexact);
  put_text(text, decompiled->text);
  put_text(text, "\n");
  return decompiled->size;
}

// As text, a function's own text holds those nested in it, so only the outermost are printed.
static bool is_wanted(const Job *job, uint32_t chosen, uint32_t function) {
  uint32_t parent = job->functions.list.items[function].parent;
  bool is_outermost = parent == NONE || (job->log.root && parent == 0);
  return job_covers(job, chosen, function) &&
         (chosen != NONE || is_outermost || job_option(job, OPTION_JSON));
}

void command_decompile(Job *job) {
  uint32_t chosen = job_load(job) ? job_function(job) : NONE;
  if (!arena_ok(job->arena))
    return;
  Json report = job_report_start(job);
  Json list = json_array(report, "functions");
  Arena scratch = arena_scratch(job->arena);
  ModuleNames module_names = {job->arena, job->module.version, &job->functions};
  size_t size = 0;
  for (uint32_t i = 0; i < job->functions.list.count && arena_ok(job->arena) &&
                       output_within_limit(job->arena, &job->module, size);
       i++) {
    const Object *object = job->functions.list.items[i].object;
    const Printed *printed = log_printed(&job->log, object);
    DecompileOptions options = {job->module.version, printed != NULL, output_limit(&job->module),
                                job->functions.list.items[i].qualified_name, &module_names};
    Decompiled decompiled = {"", .inexact = "code that does not verify"};
    Error fault;
    bool is_shown = is_wanted(job, chosen, i);
    if (is_shown && printed_is_partial(printed))
      decompiled = (Decompiled){"", .inexact = "instructions that the log leaves out"};
    else if (is_shown && !decompile(&scratch, object, &options, &decompiled))
      is_shown = printed &&
                 error_catch(job->arena->error, ERROR_BYTECODE, &fault); // it spoils no other frame
    if (is_shown)
      size += show(job, &scratch, &decompiled, i, list);
    arena_reset(&scratch);
  }
  arena_free(&scratch);
  if (job_option(job, OPTION_JSON))
    json_print(report, &job->result->report);
}
