// The commands and their options, as options.def and commands.def list them.
// The command line reads its arguments and writes its help by this too.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
#define OPTION(id, ...) OPTION_##id,
#define PAGE_OPTION OPTION
#include "api/options.def"
#undef OPTION
#undef PAGE_OPTION
  OPTION_COUNT
} Option;

typedef struct {
  const char *name;
  const char *value; // NULL for a switch
  const char *summary;
  bool is_for_page;
} OptionInfo;

typedef enum { NO_FILES, READS, READS_TWO, READS_SEVERAL, READS_AND_WRITES } CommandFiles;

typedef struct Job Job;

typedef struct {
  const char *name;
  void (*run)(Job *job);
  uint64_t options; // a bit for each Option
  const char *summary;
  CommandFiles files;
  bool is_for_page;
} Command;

#define COMMAND(name, ...) void command_##name(Job *job);
#define PAGE_COMMAND COMMAND
#include "api/commands.def"
#undef COMMAND
#undef PAGE_COMMAND

const OptionInfo *option_info(Option option);
// OPTION_COUNT if there is none.
Option option_named(const char *name);
// Each gives NULL if there is none.
const Command *command_at(size_t index);
const Command *command_named(const char *name);

static inline bool command_takes(const Command *command, Option option) {
  return command->options >> option & 1;
}
