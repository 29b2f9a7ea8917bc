// The command line: arguments and files around opsplit_run.
#include "files.h"

#include <opsplit.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

static const char HELP[] =
    "Usage: opsplit COMMAND IN [OPTIONS]\n"
    "Reads, rewrites and splits the bytecode of Python 3.10 to 3.15.\n\n"
    "  dis IN.pyc [--function F] [--json [--bytes]]   instructions and tables\n"
    "  verify IN.pyc [--json]                         what would crash the interpreter\n"
    "  points IN.pyc --function F [--json]            where a break can go\n"
    "  state IN.pyc --function F --at OFFSET          the stack and locals there, as JSON\n"
    "  rewrite IN.pyc -o OUT.pyc [--passes LIST]      none, all (the default) or NAME,...\n"
    "  split IN.pyc -o OUT.pyc [--json]               at each graph_break(), or:\n"
    "      --function F  --at OFFSET  --line N  --random SEED\n"
    "      --with carry|reenter  --nested  --graph-call  --guard NAME  --around TEMPLATE\n"
    "      --passes LIST  --skip-marker LINE\n"
    "  text IN.pyc -o OUT.txt [--function F]          editable assembly\n"
    "  asm IN.txt -o OUT.pyc                          and back\n"
    "  explore IN.pyc [split's options]               all that the page shows, as JSON\n"
    "  about                                          the versions and passes, as JSON\n\n"
    "With --log [--python 3.X], dis, verify, state and explore read what dis or\n"
    "TORCH_LOGS=bytecode printed. A file named - is standard input or output.\n"
    "Exit status: 0 done; 1 a break was refused or a fault found; 2 bad usage or input.\n";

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

// `words` has a space before and after each.
static bool is_among(const char *word, const char *words) {
  size_t size = strlen(word);
  for (const char *at = words; size && (at = strstr(at + 1, word));)
    if (at[-1] == ' ' && at[size] == ' ')
      return true;
  return false;
}

// Gives how many words it took.
static int take_option(char **words, Arguments *arguments) {
  char *name = words[0] + 2;
  char *equals = strchr(name, '=');
  if (equals)
    *equals = 0;
  bool takes_next = !equals && words[1] && !is_among(name, " json bytes log nested graph-call ");
  const char *value = equals ? equals + 1 : takes_next ? words[1] : NULL;
  if (strcmp(name, "output") == 0)
    arguments->output = value;
  else
    arguments->options[arguments->option_count++] = (opsplit_option){name, value};
  return 1 + takes_next;
}

static bool parse(char **words, Arguments *arguments) {
  for (bool flags = true; *words;) {
    if (flags && strcmp(*words, "--") == 0) {
      flags = false;
      words++;
    } else if (flags && strncmp(*words, "--", 2) == 0) {
      words += take_option(words, arguments);
    } else if (flags && strcmp(*words, "-o") == 0) {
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

static bool check(const Arguments *arguments) {
  const char *command = arguments->command;
  bool writes = is_among(command, " rewrite split text asm ");
  if (!writes && !is_among(command, " dis verify points state explore about "))
    return misuse("there is no command '%s'", command);
  if (!arguments->input != (strcmp(command, "about") == 0))
    return misuse(arguments->input ? "%s takes no input file" : "%s needs an input file", command);
  return writes == !!arguments->output ||
         misuse(writes ? "%s needs -o and an output file" : "%s takes no -o", command);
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
    if (is_among(words[i], i == 1 ? " --help -h help " : " --help -h "))
      return fputs(HELP, stdout) < 0 ? EXIT_USAGE : EXIT_SUCCESS;
    if (is_among(words[i], " --version -V "))
      return printf("opsplit %s\n", opsplit_version()) < 0 ? EXIT_USAGE : EXIT_SUCCESS;
  }
  Arguments arguments = {.options = calloc((size_t)count, sizeof(opsplit_option))};
  int status = arguments.options && parse(words + 1, &arguments) && check(&arguments)
                   ? run(&arguments)
                   : EXIT_USAGE;
  free(arguments.options);
  return status;
}
