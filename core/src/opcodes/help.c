#include "opcodes/help.h"

#include "base/arena.h"

#include <string.h>

static const struct {
  uint8_t op, since;
  const char *text;
} ROWS[] = {
#define SINCE(minor, name, text) {OP_##name, minor, text},
#define HELP(name, text) SINCE(0, name, text)
#include "opcodes/help.def"
};

const char *op_help(const Version *version, Op op) {
  const char *text = NULL;
  for (size_t i = 0; i < LENGTH(ROWS); i++)
    if (ROWS[i].op == op && ROWS[i].since <= version->minor)
      text = ROWS[i].text;
  return text;
}

static const struct {
  const char *part, *text;
} FORMS[] = {
#define FORM(part, text) {#part, text},
#include "opcodes/specialised_help.def"
};

const char *specialised_help(const Specialised *form) {
  for (size_t i = 0; i < LENGTH(FORMS); i++)
    if (strstr(form->name, FORMS[i].part))
      return FORMS[i].text;
  return NULL;
}
