// Names each temporary after the value that it is first given: `___print`, `___result`.
#include "decompile/simplify/names.h"

#include <ctype.h>

// NULL unless it is short, plain and no generated name's.
static const char *stem_from(Arena *arena, const char *word) {
  enum { LONGEST = 24 };
  word += strspn(word, "_");
  size_t size = strlen(word);
  while (size && word[size - 1] == '_')
    size--;
  for (size_t i = 0; i < size; i++)
    if ((unsigned char)word[i] > 0x7f || (!isalnum((unsigned char)word[i]) && word[i] != '_'))
      return NULL;
  if (!size || size > LONGEST || isdigit((unsigned char)word[size - 1]))
    return NULL;
  return arena_printf(arena, "___%.*s", (int)size, word);
}

static const char *stem_of(Arena *arena, const Node *value) {
  switch (value->kind) {
  case NODE_ITERATOR:
    return "___iterator";
  case NODE_CALL:
  case NODE_AWAIT:
  case NODE_YIELD_FROM:
    return "___result";
  case NODE_YIELD:
    return "___sent";
  case NODE_INCOMING:
    return "___item";
  case NODE_LIST:
    return "___list";
  case NODE_DICT:
    return "___dict";
  case NODE_SET:
    return "___set";
  case NODE_TUPLE:
    return "___tuple";
  case NODE_NAMED:
    return stem_of(arena, kid(value, 0));
  case NODE_VARIABLE:
  case NODE_GLOBAL:
  case NODE_NAME:
  case NODE_ATTRIBUTE:
    return stem_from(arena, value->text);
  case NODE_SUBSCRIPT:
    if (!node_is_constant(kid(value, 1), OBJECT_STRING))
      return NULL;
    return stem_from(arena, object_text(kid(value, 1)->object));
  default:
    return NULL;
  }
}

static void name_target(void *arena, Suite *suite, Node *statement) {
  (void)suite;
  Temporary *temporary = temporary_assigned(statement);
  if (temporary && !temporary->stem)
    temporary->stem = stem_of(arena, kid(statement, 0));
}

void name_temporaries(Arena *arena, Suite *suite) {
  suite_visit(suite, name_target, arena);
}
