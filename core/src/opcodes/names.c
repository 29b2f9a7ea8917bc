#include "opcodes/opcodes.h"

#include <string.h>

_Static_assert(OP_COUNT <= 256, "an Op is stored in one byte");

// In alphabetical order after the first.
static const char *const NAMES[OP_COUNT] = {
    "<invalid>",
#define NAME(name) #name,
#include "opcodes/names.def"
#undef NAME
};

const char *op_name(Op op) {
  return NAMES[op];
}

static int compare_name(const char *known, const char *name, size_t size) {
  size_t length = strlen(known);
  int order = memcmp(known, name, length < size ? length : size);
  return order ? order : (length > size) - (length < size);
}

Op op_named(const char *name, size_t size) {
  for (size_t low = 1, high = OP_COUNT; low < high;) {
    size_t middle = (low + high) / 2;
    int order = compare_name(NAMES[middle], name, size);
    if (order == 0)
      return (Op)middle;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return OP_INVALID;
}
