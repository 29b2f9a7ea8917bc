// Why an instruction was added or changed.
#pragma once

#include "format/object.h"

typedef enum {
#define ROLE(name, key, words) ROLE_##name,
#include "code/roles.def"
#undef ROLE
} Role;

typedef struct {
  Role role;
  const char *subject; // stands for the role's `%s`
} Purpose;

// `subject` is not copied.
const Purpose *purpose_new(Arena *arena, Role role, const char *subject);
// A stable name such as "call-resume".
const char *role_key(Role role);
const char *purpose_words(Arena *arena, const Purpose *purpose);
