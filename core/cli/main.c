// The command line: arguments and files around opsplit_run.
#include "api/catalogue.h"
#include "files.h"
#include "help.h"

#include <opsplit.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

typedef struct {
  const char *command, *input, *output;
  opsplit_option *options;
  size_t option_count;
} Arguments;

__attribute__((format(printf, 1, 2))) static bool misuse(const char *text, ...) {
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
    } else if ((flags && words[0][0] == '-' && words[0][1]) || arguments->input) {
      return misuse("unexpected argument '%s'", *words);
    } else {
      *(arguments->command ? &arguments->input : &arguments->command) = *words++;
    }
  }
  return arguments->command || misuse("no command was given");
}

static bool asks_for_json(const Arguments *arguments) {
  for (size_t i = 0; i < arguments->option_count; i++)
    if (is(arguments->options[i].name, "json"))
      return true;
  return false;
}

static bool check(const Arguments *arguments) {
  const char *name = arguments->command;
  const Command *command = command_named(name);
  if (!command)
    return misuse("there is no command '%s'", name);
  if (command->files == NO_FILES && arguments->input)
    return misuse("%s takes no input file", name);
  if (command->files != NO_FILES && !arguments->input)
    return misuse("%s needs an input file", name);
  if (command->files != READS_AND_WRITES)
    return !arguments->output || misuse("%s takes no -o", name);
  if (!arguments->output)
    return misuse("%s needs -o and an output file", name);
  if (is(arguments->output, "-") && asks_for_json(arguments))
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
                  arguments->input ? arguments->input : arguments->command, message);
  if (status != OPSPLIT_OK)
    return status <= OPSPLIT_FAULT ? EXIT_REFUSED : EXIT_USAGE;
  delivered = delivered &&
              (!arguments->output || file_write(arguments->output, opsplit_result_output(result),
                                                opsplit_result_output_size(result)));
  return delivered ? EXIT_SUCCESS : EXIT_USAGE;
}

static int run(const Arguments *arguments) {
  Contents input = {0};
  int status = EXIT_USAGE;
  if (!arguments->input || file_read(arguments->input, &input)) {
    opsplit_result *result = opsplit_run(arguments->command, input.bytes, input.size,
                                         arguments->options, arguments->option_count);
    status = deliver(arguments, result);
    opsplit_result_free(result);
  }
  free(input.bytes);
  return status;
}

int main(int count, char **words) {
  for (int i = 1; i < count && strcmp(words[i], "--") != 0; i++) {
    if (is(words[i], "--help") || is(words[i], "-h") || (i == 1 && is(words[i], "help")))
      return print_help() ? EXIT_SUCCESS : EXIT_USAGE;
    if (is(words[i], "--version") || is(words[i], "-V"))
      return printf("opsplit %s\n", opsplit_version()) < 0 ? EXIT_USAGE : EXIT_SUCCESS;
  }
  Arguments arguments = {.options = calloc((size_t)count, sizeof(opsplit_option))};
  int status = arguments.options && parse(words + 1, &arguments) && check(&arguments)
                   ? run(&arguments)
                   : EXIT_USAGE;
  free(arguments.options);
  return status;
}
