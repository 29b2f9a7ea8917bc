// Recognises the parts of what TorchDynamo generates, and gives them roles like the splitter's own.
#pragma once

#include "code/code.h"
#include "rewrite/scope.h"

// Each gives a copy in which `origin` and `purpose` are as a split would have set them, or NULL on
// failure. `original` may be NULL.
const Code *roles_of_modified(Arena *arena, Scope *scope, const Code *modified,
                              const Code *original);
// Only a resume function's prologue has a role.
const Code *roles_of_original(Arena *arena, const Code *original);
