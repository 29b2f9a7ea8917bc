#include "code/purpose.h"

#include <string.h>

static const struct {
  const char *key, *words;
} ROLES[] = {
#define ROLE(name, key, words) {key, words},
#include "code/roles.def"
#undef ROLE
};

const Purpose *purpose_new(Arena *arena, Role role, const char *subject) {
  return arena_copy(arena, &(Purpose){role, subject}, 1, sizeof(Purpose));
}

const char *role_key(Role role) {
  return ROLES[role].key;
}

const char *purpose_words(Arena *arena, const Purpose *purpose) {
  const char *words = ROLES[purpose->role].words;
  const char *gap = strstr(words, "%s");
  if (!gap)
    return words;
  return arena_printf(arena, "%.*s%s%s", (int)(gap - words), words,
                      purpose->subject ? purpose->subject : "it", gap + 2);
}
