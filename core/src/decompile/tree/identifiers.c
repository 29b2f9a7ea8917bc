#include "decompile/tree/identifiers.h"

#include "base/scan.h"
#include "base/utf8.h"

#include <stdlib.h>

static int compare_words(const void *name, const void *word) {
  return strcmp(name, *(const char *const *)word);
}

static bool is_keyword(const char *name, size_t size) {
  enum { SHORTEST = 2, LONGEST = 8 };
  static const char *const KEYWORDS[] = {
      "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
      "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
      "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
      "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
  return size >= SHORTEST && size <= LONGEST &&
         bsearch(name, (const void *)KEYWORDS, LENGTH(KEYWORDS), sizeof *KEYWORDS, compare_words);
}

bool is_identifier(const char *name) {
  size_t size = 0;
  while (is_word_byte((uint8_t)name[size]) || (uint8_t)name[size] >= 0x80)
    size++;
  const uint8_t *bytes = (const uint8_t *)name;
  return size && !name[size] && !is_digit(bytes[0]) &&
         (is_ascii(bytes, size) || is_utf8(bytes, size)) && !is_keyword(name, size);
}

const char *as_identifier(Arena *arena, const char *name) {
  char *copy = is_identifier(name) ? NULL : arena_copy(arena, name, strlen(name) + 1, 1);
  if (!copy)
    return name;
  for (char *at = copy; *at; at++)
    if (!is_word_byte((uint8_t)*at))
      *at = '_';
  return is_identifier(copy) ? copy : "_function_";
}

static bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

bool is_private(const char *name) {
  return name[0] == '_' && name[1] == '_' && !ends_with(name, "__") && !strchr(name, '.');
}

const char *unmangled(const char *name, const char *class_name) {
  if (!class_name || name[0] != '_')
    return name;
  class_name += strspn(class_name, "_");
  size_t size = strlen(class_name);
  bool is_mangled = size && strncmp(name + 1, class_name, size) == 0 && is_private(name + 1 + size);
  return is_mangled ? name + 1 + size : name;
}

bool defines_name(const char *name, const char *bound) {
  return is_private(name) ? bound[0] == '_' && ends_with(bound, name) : strcmp(name, bound) == 0;
}
