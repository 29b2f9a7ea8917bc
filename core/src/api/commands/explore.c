// `explore`: all that a viewer shows of one function. Unlike `split`, it goes on after a refusal.
#include "api/split_request.h"

#include "api/explore_log.h"
#include "code/decode.h"
#include "report/explore_json.h"
#include "report/split_json.h"
#include "text/assembly.h"

// ---- Edited assembly ----

typedef struct {
  const Object *old, *new;
  const Functions *functions;
} Exchange;

static const Object *exchange_function(void *context, uint32_t number, const Object *object) {
  const Exchange *exchange = context;
  return exchange->functions->list.items[number].object == exchange->old ? exchange->new : object;
}

// Puts the text's code in the place of the split. False if the result must not be run.
static bool apply_assembly(Job *job, const char *text, Module *output, Split *split, Json report) {
  Arena *arena = job->arena;
  Json list = json_array(report, "assemblyFaults");
  Module edited;
  TextFaults faults = {0};
  Functions functions;
  if (assembly_read(arena, (const uint8_t *)text, strlen(text), &edited, &faults) &&
      edited.version != output->version)
    fail(arena->error, ERROR_INPUT, 1, "this text is for Python %s, not %s", edited.version->name,
         output->version->name);
  Error error;
  if (failed(arena->error) && arena->error->kind != ERROR_MEMORY &&
      error_catch(arena->error, arena->error->kind, &error)) {
    text_fault_report(list, error.position, arena_printf(arena, "%s", error.message));
    return false;
  }
  for (uint32_t i = 0; i < faults.count; i++)
    text_fault_report(list, faults.items[i].line, faults.items[i].fault.message);
  if (!arena_ok(arena) || !functions_list(arena, output, &functions))
    return false;
  output->root =
      functions_replace(arena, &functions, exchange_function,
                        &(Exchange){split->pieces.items[0].object, edited.root, &functions});
  *split = (Split){0};
  functions_list(arena, &edited, &functions);
  for (uint32_t i = 0; i < functions.list.count; i++)
    (void)APPEND(arena, split->pieces,
                 (Piece){.kind = PIECE_WHOLE, .object = functions.list.items[i].object});
  return !faults.count;
}

// ---- A module ----

static uint32_t default_function(const Job *job, const Locations *breaks) {
  if (breaks->count)
    return breaks->items[0].function;
  for (uint32_t i = 0; i < job->functions.list.count; i++) {
    const CodeHeader *header = &function_code(&job->functions, i)->header;
    if (header->flags & CO_OPTIMIZED &&
        strncmp(object_text(header->name), "__annotate", strlen("__annotate")) != 0 &&
        object_text(header->name)[0] != '<')
      return i;
  }
  return 0;
}

static void explore_module(Job *job, Json report) {
  Arena *arena = job->arena;
  const char *assembly = job_option(job, OPTION_ASSEMBLY);
  Choice choice = {0};
  uint32_t function = job_function_if_any(job);
  uint32_t markers = job_choose(job, NONE, &choice) ? choice.breaks.count : 0;
  SplitResult result;
  Points points = {0};
  if (!job_choose_markers(job, NONE, &choice))
    return;
  function = function == NONE ? default_function(job, &choice.breaks) : function;
  if (!split_module(arena, &job->subject, choice.breaks.items, choice.breaks.count, function,
                    &result) ||
      !points_find(arena, &job->subject, function, &points))
    return;
  Module output = job->module;
  Functions ids;
  output.root = result.root;
  json_bool(report, "runnable",
            !assembly || apply_assembly(job, assembly, &output, result.splits.items, report));
  if (!arena_ok(arena) || !functions_list(arena, &output, &ids) ||
      !pyc_write(arena, &output, &job->result->output))
    return;
  const char *const *names = job_names(job);
  if (!names)
    return;
  idle_options_report(arena, &job->subject, result.splits.items, report);
  functions_report(&job->functions, names, json_array(report, "functions"));
  json_string(report, "function", names[function]);
  hand_over_report(result.splits.items, report);
  job_report_original(job, job->functions.list.items[function].object, report);
  job_report_pieces(job, result.splits.items, &ids, json_array(report, "pieces"));
  points_report(&points, json_array(report, "points"));
  choice_report(&job->subject, &choice, markers, names, report);
  refusals_report(&result, names, json_array(report, "refusals"));
}

void command_explore(Job *job) {
  job->needs_no_bytecode = true;
  if (!job_load(job))
    return;
  Json report = job_report_start(job);
  if (job->log.root)
    explore_log(job, report);
  else
    explore_module(job, report);
  glossary_report(job->module.version, json_object(report, "glossary"));
  json_print(report, &job->result->report);
}
