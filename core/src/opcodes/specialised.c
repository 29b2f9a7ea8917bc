#include "opcodes/specialised.h"

#include "base/arena.h"

#include <string.h>

static const Specialised FORMS[] = {
#define SPECIALISED(minor, name, opcode, base) {#name, minor, opcode, OP_##base},
#include "opcodes/specialised.def"
};

const Specialised *specialised_named(const Version *version, const char *name, size_t size) {
  for (const Specialised *form = FORMS; form < FORMS + LENGTH(FORMS); form++)
    if (form->minor == version->minor && strlen(form->name) == size &&
        memcmp(form->name, name, size) == 0)
      return form;
  return NULL;
}

const Specialised *specialised_numbered(const Version *version, uint8_t opcode) {
  for (const Specialised *form = FORMS; form < FORMS + LENGTH(FORMS); form++)
    if (form->minor == version->minor && form->opcode == opcode)
      return form;
  return NULL;
}
