// opsplit_run: checks a request against the catalogue, and hands it to its command.
#include "api/job.h"

// `choices` has `|` between its words.
static bool is_choice(const char *word, const char *choices) {
  for (size_t size; *choices; choices += size + (choices[size] == '|')) {
    size = strcspn(choices, "|");
    if (strlen(word) == size && strncmp(word, choices, size) == 0)
      return true;
  }
  return false;
}

static bool check_value(Error *error, Option option, const char *value) {
  const OptionInfo *info = option_info(option);
  if (!info->value)
    return !value || fail(error, ERROR_USAGE, NONE, "--%s takes no value", info->name);
  if (!value)
    return fail(error, ERROR_USAGE, NONE, "--%s needs a value", info->name);
  const char *bar = strchr(info->value, '|');
  if (bar && !is_choice(value, info->value))
    return fail(error, ERROR_USAGE, NONE, "--%s is %.*s or %s, not '%.40s'", info->name,
                (int)(bar - info->value), info->value, bar + 1, value);
  return true;
}

static bool take_option(Job *job, const Command *command, const opsplit_option *given) {
  Error *error = job->arena->error;
  const char *name = given->name ? given->name : "";
  Option option = option_named(name);
  if (option == OPTION_COUNT || !command_takes(command, option))
    return fail(error, ERROR_USAGE, NONE, "%s has no option --%.60s", command->name, name);
  return check_value(error, option, given->value) &&
         APPEND(job->arena, job->options[option], given->value ? given->value : "");
}

static void run(Job *job, const char *name, const opsplit_option *options, size_t count) {
  const Command *command = command_named(name);
  if (!command) {
    fail(job->arena->error, ERROR_USAGE, NONE, "there is no command '%.60s'", name);
    return;
  }
  for (size_t i = 0; i < count; i++)
    if (!take_option(job, command, &options[i]))
      return;
  command->run(job);
}

// `older` is NULL but for diff.
static opsplit_result *run_on(Input *input, Input *older, const char *command,
                              const opsplit_option *options, size_t option_count) {
  opsplit_result *result = result_open();
  if (result) {
    Arena arena = arena_new(&result->error);
    Job job = {&arena, input->bytes, input->size, .result = result, .kept = input, .older = older};
    input->arena.error = &result->error;
    if (older)
      older->arena.error = &result->error;
    run(&job, command ? command : "", options, option_count);
    arena_free(&arena);
    if (result->error.kind == ERROR_MEMORY) // what is read on demand may be half made
      input_forget(input);
  }
  return result_close(result);
}

opsplit_result *input_run(Input *input, const char *command, const opsplit_option *options,
                          size_t option_count) {
  return run_on(input, NULL, command, options, option_count);
}

static Input input_of(const uint8_t *bytes, size_t size) {
  return (Input){.bytes = bytes ? bytes : (const uint8_t *)"", .size = bytes ? size : 0};
}

opsplit_result *opsplit_run(const char *command, const uint8_t *input, size_t size,
                            const opsplit_option *options, size_t option_count) {
  Input once = input_of(input, size);
  opsplit_result *result = input_run(&once, command, options, option_count);
  input_forget(&once);
  return result;
}

opsplit_result *opsplit_diff(const uint8_t *old_pyc, size_t old_size, const uint8_t *new_pyc,
                             size_t new_size, const opsplit_option *options, size_t option_count) {
  Input older = input_of(old_pyc, old_size);
  Input newer = input_of(new_pyc, new_size);
  opsplit_result *result = run_on(&newer, &older, "diff", options, option_count);
  input_forget(&older);
  input_forget(&newer);
  return result;
}
