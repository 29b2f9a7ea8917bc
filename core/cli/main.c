// The command line: arguments and files around opsplit_run.
#include "api/catalogue.h"
#include "base/error.h"
#include "files.h"
#include "help.h"
#include "system.h"

#include <opsplit.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

typedef struct {
  const char *command, *output;
  char **inputs;
  size_t input_count;
  opsplit_option *options;
  size_t option_count;
} Arguments;

PRINTF_LIKE(1, 2) static bool misuse(const char *text, ...) {
  va_list arguments;
  va_start(arguments, text);
  (void)fputs("opsplit: ", stderr);
  (void)vfprintf(stderr, text, arguments);
  (void)fputs("\nTry `opsplit --help`.\n", stderr);
  va_end(arguments);
  return false;
}

static bool is(const char *word, const char *other) {
  return strcmp(word, other) == 0;
}

static bool is_switch(const char *name) {
  Option option = option_named(name);
  return option != OPTION_COUNT && !option_info(option)->value;
}

// Gives how many words it took.
static int take_option(char **words, Arguments *arguments) {
  char *name = words[0] + 2;
  char *equals = strchr(name, '=');
  if (equals)
    *equals = 0;
  bool takes_next = !equals && words[1] && !is_switch(name);
  const char *value = equals ? equals + 1 : takes_next ? words[1] : NULL;
  if (is(name, "output"))
    arguments->output = value;
  else
    arguments->options[arguments->option_count++] = (opsplit_option){name, value};
  return 1 + takes_next;
}

static bool parse(char **words, Arguments *arguments) {
  for (bool flags = true; *words;) {
    if (flags && is(*words, "--")) {
      flags = false;
      words++;
    } else if (flags && strncmp(*words, "--", 2) == 0) {
      words += take_option(words, arguments);
    } else if (flags && is(*words, "-o")) {
      arguments->output = words[1];
      words += 1 + !!words[1];
    } else if (flags && words[0][0] == '-' && words[0][1]) {
      return misuse("unexpected argument '%s'", *words);
    } else if (arguments->command) {
      arguments->inputs[arguments->input_count++] = *words++;
    } else {
      arguments->command = *words++;
    }
  }
  return arguments->command || misuse("no command was given");
}

// The last of that name, or NULL.
static opsplit_option *given(const Arguments *arguments, const char *name) {
  for (size_t i = arguments->option_count; i--;)
    if (is(arguments->options[i].name, name))
      return &arguments->options[i];
  return NULL;
}

static bool check(const Arguments *arguments) {
  const char *name = arguments->command;
  const Command *command = command_named(name);
  if (!command)
    return misuse("there is no command '%s'", name);
  if (command->files == NO_FILES && arguments->input_count)
    return misuse("%s takes no input file", name);
  if (command->files != NO_FILES && !arguments->input_count)
    return misuse("%s needs an input file", name);
  if (command->files == READS_TWO && arguments->input_count != 2)
    return misuse("%s needs two files, the old and the new", name);
  if ((command->files == READS || command->files == READS_AND_WRITES) && arguments->input_count > 1)
    return misuse("unexpected argument '%s'", arguments->inputs[1]);
  if (command->files != READS_AND_WRITES)
    return !arguments->output || misuse("%s takes no -o", name);
  if (!arguments->output)
    return misuse("%s needs -o and an output file", name);
  if (is(arguments->output, "-") && given(arguments, "json"))
    return misuse("-o - and --json would both write to standard output; give -o a file");
  return true;
}

static int deliver(const Arguments *arguments, const opsplit_result *result) {
  opsplit_status status = opsplit_result_status(result);
  const char *report = opsplit_result_report(result);
  const char *message = opsplit_result_message(result);
  bool delivered =
      !*report ||
      (file_write("-", (const uint8_t *)report, strlen(report)) &&
       (report[strlen(report) - 1] == '\n' || file_write("-", (const uint8_t *)"\n", 1)));
  if (status == OPSPLIT_USAGE)
    misuse("%s", message);
  else if (*message)
    (void)fprintf(stderr, "opsplit: %s: %s\n",
                  arguments->input_count == 1 ? arguments->inputs[0] : arguments->command, message);
  if (status != OPSPLIT_OK)
    return status <= OPSPLIT_FAULT ? EXIT_REFUSED : EXIT_USAGE;
  delivered = delivered &&
              (!arguments->output || file_write(arguments->output, opsplit_result_output(result),
                                                opsplit_result_output_size(result)));
  return delivered ? EXIT_SUCCESS : EXIT_USAGE;
}

// The core reads no files, so it gets the text of --against's in the place of its name.
static bool read_against(const Arguments *arguments, Contents *older) {
  opsplit_option *against = given(arguments, "against");
  if (!against || !against->value)
    return true;
  char *path = (char *)against->value;
  if (!logs_read(&path, 1, older))
    return false;
  against->value = (const char *)older->bytes;
  return strlen(against->value) == older->size ||
         misuse("%s is not UTF-8 text: it is UTF-16, or binary", path);
}

// NULL if a file could not be read.
static opsplit_result *read_and_run(const Arguments *arguments, Contents *input, Contents *older) {
  CommandFiles files = command_named(arguments->command)->files;
  char **paths = arguments->inputs;
  if (files == READS_TWO) {
    if (!file_read(paths[0], older) || !file_read(paths[1], input))
      return NULL;
    return opsplit_diff(older->bytes, older->size, input->bytes, input->size, arguments->options,
                        arguments->option_count);
  }
  if (files == READS_SEVERAL) {
    if (!logs_read(paths, arguments->input_count, input) || !read_against(arguments, older))
      return NULL;
  } else if (files != NO_FILES && !file_read(paths[0], input)) {
    return NULL;
  }
  return opsplit_run(arguments->command, input->bytes, input->size, arguments->options,
                     arguments->option_count);
}

static int run(const Arguments *arguments) {
  Contents input = {0};
  Contents older = {0};
  opsplit_result *result = read_and_run(arguments, &input, &older);
  int status = result ? deliver(arguments, result) : EXIT_USAGE;
  opsplit_result_free(result);
  free(input.bytes);
  free(older.bytes);
  return status;
}

int main(int count, char **words) {
  system_start();
  for (int i = 1; i < count && strcmp(words[i], "--") != 0; i++) {
    if (is(words[i], "--help") || is(words[i], "-h") || (i == 1 && is(words[i], "help")))
      return print_help() ? EXIT_SUCCESS : EXIT_USAGE;
    if (is(words[i], "--version") || is(words[i], "-V"))
      return printf("opsplit %s\n", opsplit_version()) < 0 ? EXIT_USAGE : EXIT_SUCCESS;
  }
  Arguments arguments = {.options = calloc((size_t)count, sizeof(opsplit_option)),
                         .inputs = calloc((size_t)count, sizeof(char *))};
  int status =
      arguments.options && arguments.inputs && parse(words + 1, &arguments) && check(&arguments)
          ? run(&arguments)
          : EXIT_USAGE;
  free(arguments.options);
  free((void *)arguments.inputs);
  return status;
}
