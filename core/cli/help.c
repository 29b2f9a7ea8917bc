#include "help.h"

#include "api/catalogue.h"

#include <stdio.h>

enum { SUMMARY_COLUMN = 28, MOST_COLUMNS = 96 };

static void print_flags(const Command *command) {
  int column = 0;
  for (Option option = 0; option < OPTION_COUNT; option++) {
    if (!command_takes(command, option) || option_info(option)->is_for_page)
      continue;
    if (column == 0 || column > MOST_COLUMNS - 16)
      column = printf("\n%*s", SUMMARY_COLUMN + 1, "");
    column += printf(" --%s", option_info(option)->name);
  }
}

static void print_command(const Command *command) {
  static const char *const FILES[] = {[NO_FILES] = "",
                                      [READS] = "IN",
                                      [READS_TWO] = "OLD NEW",
                                      [READS_SEVERAL] = "LOG...",
                                      [READS_AND_WRITES] = "IN -o OUT"};
  int width = printf("  %s %s", command->name, FILES[command->files]);
  printf("%*s%s", SUMMARY_COLUMN - width, "", command->summary);
  print_flags(command);
  putchar('\n');
}

static void print_option(const OptionInfo *info) {
  int width = printf("  --%s %s", info->name, info->value ? info->value : "");
  printf("%*s%s\n", SUMMARY_COLUMN - width, "", info->summary);
}

bool print_help(void) {
  puts("Usage: opsplit COMMAND IN [OPTIONS]\n"
       "Reads, rewrites and splits the bytecode of Python 3.10 to 3.15.\n\nCommands:");
  for (size_t i = 0; command_at(i); i++)
    if (!command_at(i)->is_for_page)
      print_command(command_at(i));
  puts("\nOptions:");
  for (Option option = 0; option < OPTION_COUNT; option++)
    if (!option_info(option)->is_for_page)
      print_option(option_info(option));
  puts("\nIN is a .pyc unless the command says otherwise. A file named - is standard input or "
       "output.\n"
       "Exit status: 0 done; 1 a break was refused, or a fault or a difference found;\n"
       "2 bad usage or input.");
  return fflush(stdout) == 0 && !ferror(stdout);
}
