#include "api/catalogue.h"

#include "base/arena.h"

#include <string.h>

static const OptionInfo OPTIONS[OPTION_COUNT] = {
#define OPTION(id, name, value, summary) {name, value, summary, false},
#define PAGE_OPTION(id, name, value, summary) {name, value, summary, true},
#include "api/options.def"
};

#define TAKES(option) (UINT64_C(1) << OPTION_##option)
#define TAKES_VIEW (TAKES(FUNCTION) | TAKES(JSON))
// What decides whether a point can be split.
#define TAKES_MANNER (TAKES(PASSES) | TAKES(HAND_OVER) | TAKES(LIKE) | TAKES(WITH))
#define TAKES_BREAKS (TAKES(AT) | TAKES(LINE) | TAKES(RANDOM) | TAKES(SKIP_MARKER))
#define TAKES_EXTRAS (TAKES(NESTED) | TAKES(GRAPH_CALL) | TAKES(GUARD) | TAKES(AROUND))
#define TAKES_SPLIT (TAKES_VIEW | TAKES(BYTES) | TAKES_BREAKS | TAKES_MANNER | TAKES_EXTRAS)

// Whatever reads a file can be told its version.
#define ROW(name, files, options, summary, is_for_page)                                            \
  {#name,   command_##name, (options) | ((files) == NO_FILES ? 0 : TAKES(PYTHON)),                 \
   summary, files,          is_for_page},

static const Command COMMANDS[] = {
#define COMMAND(...) ROW(__VA_ARGS__, false)
#define PAGE_COMMAND(...) ROW(__VA_ARGS__, true)
#include "api/commands.def"
};

const OptionInfo *option_info(Option option) {
  return &OPTIONS[option];
}

Option option_named(const char *name) {
  Option option = 0;
  while (option < OPTION_COUNT && strcmp(OPTIONS[option].name, name) != 0)
    option++;
  return option;
}

const Command *command_at(size_t index) {
  return index < LENGTH(COMMANDS) ? &COMMANDS[index] : NULL;
}

const Command *command_named(const char *name) {
  for (size_t i = 0; i < LENGTH(COMMANDS); i++)
    if (strcmp(COMMANDS[i].name, name) == 0)
      return &COMMANDS[i];
  return NULL;
}
