// What Python accepts as a name, and how a class changes the private ones.
#pragma once

#include "base/arena.h"

bool is_identifier(const char *name);
// "<lambda>" becomes "_lambda_".
const char *as_identifier(Arena *arena, const char *name);
// Such as `__x`, which the compiler mangles inside a class.
bool is_private(const char *name);
// `__x` for `_A__x` in class A, and otherwise the name as it is. The class's name may be NULL.
const char *unmangled(const char *name, const char *class_name);
// Whether a def or class of that name, in some class or in none, binds `bound`.
bool defines_name(const char *name, const char *bound);
