#include "api/job.h"

#include "base/scan.h"
#include "code/decode.h"

static const struct {
  const char *name;
  bool is_switch;
} OPTIONS[OPTION_COUNT] = {{"function"},         {"json", true},  {"bytes", true}, {"log", true},
                           {"python"},           {"passes"},      {"at"},          {"line"},
                           {"random"},           {"skip-marker"}, {"with"},        {"nested", true},
                           {"graph-call", true}, {"guard"},       {"around"},      {"assembly"}};

#define TAKES(option) (1U << OPTION_##option)
enum {
  TAKES_LOG = TAKES(LOG) | TAKES(PYTHON),
  TAKES_VIEW = TAKES(FUNCTION) | TAKES(JSON),
  TAKES_SPLIT = TAKES_VIEW | TAKES(BYTES) | TAKES(PASSES) | TAKES(AT) | TAKES(LINE) |
                TAKES(RANDOM) | TAKES(SKIP_MARKER) | TAKES(WITH) | TAKES(NESTED) |
                TAKES(GRAPH_CALL) | TAKES(GUARD) | TAKES(AROUND),
};

typedef struct {
  const char *name;
  void (*run)(Job *job);
  unsigned options;
} Command;

static const Command COMMANDS[] = {
    {"dis", command_dis, TAKES_VIEW | TAKES(BYTES) | TAKES_LOG},
    {"verify", command_verify, TAKES_VIEW | TAKES_LOG},
    {"points", command_points, TAKES_VIEW | TAKES(WITH) | TAKES(PASSES)},
    {"state", command_state, TAKES_VIEW | TAKES(AT) | TAKES_LOG},
    {"about", command_about, TAKES(JSON)},
    {"rewrite", command_rewrite, TAKES(PASSES)},
    {"split", command_split, TAKES_SPLIT},
    {"text", command_text, TAKES(FUNCTION)},
    {"asm", command_asm, 0},
    {"explore", command_explore, TAKES_SPLIT | TAKES_LOG | TAKES(ASSEMBLY)},
};

static bool take_option(Job *job, const Command *command, const opsplit_option *given) {
  Error *error = job->arena->error;
  for (unsigned option = 0; given->name && option < OPTION_COUNT; option++) {
    if (strcmp(OPTIONS[option].name, given->name) != 0 || !(command->options >> option & 1))
      continue;
    if (OPTIONS[option].is_switch != !given->value)
      return fail(error, ERROR_USAGE, NONE, "--%s %s", given->name,
                  given->value ? "takes no value" : "needs a value");
    return APPEND(job->arena, job->options[option], given->value ? given->value : "");
  }
  return fail(error, ERROR_USAGE, NONE, "%s has no option --%.60s", command->name,
              given->name ? given->name : "");
}

static void run(Job *job, const char *name, const opsplit_option *options, size_t count) {
  for (const Command *command = COMMANDS; name && command < COMMANDS + LENGTH(COMMANDS);
       command++) {
    if (strcmp(command->name, name) != 0)
      continue;
    for (size_t i = 0; i < count; i++)
      if (!take_option(job, command, &options[i]))
        return;
    command->run(job);
    return;
  }
  fail(job->arena->error, ERROR_USAGE, NONE, "there is no command '%.60s'", name ? name : "");
}

opsplit_result *opsplit_run(const char *command, const uint8_t *input, size_t size,
                            const opsplit_option *options, size_t option_count) {
  opsplit_result *result = result_open();
  if (result) {
    Arena arena = arena_new(&result->error);
    run(&(Job){&arena, input ? input : (const uint8_t *)"", input ? size : 0, .result = result},
        command, options, option_count);
    arena_free(&arena);
  }
  return result_close(result);
}

int64_t job_number(Job *job, Option option, const char *text, int64_t most) {
  Reader reader = {.bytes = (const uint8_t *)text, .size = strlen(text)};
  int64_t number = 0;
  if (!scan_integer(&reader, 0, most, &number) || !scan_blanks(&reader))
    fail(job->arena->error, ERROR_USAGE, NONE,
         "--%s needs a whole number from 0 to %lld, not '%.40s'", OPTIONS[option].name,
         (long long)most, text);
  return number;
}

// ---- The input ----

static bool load_log(Job *job) {
  const char *name = job_option(job, OPTION_PYTHON);
  const Version *version = name ? version_required(job->arena->error, name) : NULL;
  if (!arena_ok(job->arena) || !log_read(job->arena, job->input, job->size, version, &job->log)) {
    error_name_line(job->arena->error);
    return false;
  }
  job->module = (Module){.version = job->log.version, .root = job->log.root, .size = job->size};
  return true;
}

static const Code *load_template(Job *job, const char *name) {
  uint32_t function = functions_find(job->arena, &job->functions, name);
  if (function == NONE)
    return NULL;
  const Code *code =
      decode(job->arena, job->module.version, function_code(&job->functions, function), NULL);
  for (uint32_t slot = 0; code && slot < code->variables.count; slot++)
    if (slot < header_parameter_count(&code->header) ||
        code->variables.items[slot].kind & VARIABLE_FREE)
      fail(job->arena->error, ERROR_USAGE, NONE,
           "the template %.80s must have no parameters or free variables", name);
  return code;
}

static bool load_split_options(Job *job, SplitOptions *options) {
  const char *with = job_option(job, OPTION_WITH);
  const char *passes = job_option(job, OPTION_PASSES);
  const char *around = job_option(job, OPTION_AROUND);
  *options = (SplitOptions){.reenter = with && strcmp(with, "reenter") == 0,
                            .nested = job_option(job, OPTION_NESTED) != NULL,
                            .graph_call = job_option(job, OPTION_GRAPH_CALL) != NULL,
                            .guard = job_option(job, OPTION_GUARD),
                            .around = around ? load_template(job, around) : NULL};
  if (with && !options->reenter && strcmp(with, "carry") != 0)
    fail(job->arena->error, ERROR_USAGE, NONE, "--with is carry or reenter, not '%.40s'", with);
  return arena_ok(job->arena) && (!passes || passes_parse(job->arena, passes, &options->passes));
}

bool job_load(Job *job) {
  bool loaded = job_option(job, OPTION_LOG)
                    ? load_log(job)
                    : pyc_read(job->arena, job->input, job->size, &job->module);
  job->scope = (Scope){job->module.version, &job->functions};
  job->subject = (SplitSubject){&job->module, &job->functions, &job->scope};
  return loaded && functions_list(job->arena, &job->module, &job->functions) &&
         load_split_options(job, &job->subject.options);
}

uint32_t job_function(Job *job) {
  const char *name = job_option(job, OPTION_FUNCTION);
  return name ? functions_find(job->arena, &job->functions, name) : NONE;
}

const char *job_name(Job *job, uint32_t function) {
  if (!job->names)
    job->names = functions_unique_names(job->arena, &job->functions);
  return job->names ? job->names[function] : "";
}

bool job_listing(const Job *job, Arena *arena, const Object *object, Listing *listing) {
  if (!listing_make(arena, job->module.version, object->code, listing))
    return false;
  listing->is_printed = job->log.root != NULL;
  listing->shows_bytes = job_option(job, OPTION_BYTES) && !listing->is_printed;
  return true;
}

Json job_report_start(Job *job) {
  Json report = json_object(json_start(job->arena), NULL);
  json_string(report, "python", job->module.version->name);
  json_bool(report, "hasExceptionTable", job->module.version->has_exception_table);
  return report;
}
