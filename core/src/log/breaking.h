// Finds the instruction that a frame broke at, in its original and in Dynamo's new code.
#pragma once

#include "code/code.h"
#include "rewrite/scope.h"

typedef struct {
  uint32_t original, copy; // each is NONE if it cannot be told
} Breaking;

// The copy is looked for from the instruction `from` on. `original` may be NULL.
Breaking breaking_find(Arena *arena, Scope *scope, const Code *modified, const Code *original,
                       uint32_t from);

// The name or variable of an instruction, or "".
const char *code_name_at(const Code *code, uint32_t index);
// The first instruction from there on whose name starts so, or NONE.
uint32_t code_find_name(const Code *code, uint32_t from, const char *start);
// The first instruction from there on that loads a resume function or its code, or NONE.
uint32_t code_find_resume(const Code *code, uint32_t from);
// Where what Dynamo has written first returns or jumps forward, or NONE.
uint32_t code_generated_end(const Code *code, uint32_t from);
// The last instruction of a resume function's prologue, or NONE.
uint32_t code_prologue_end(const Code *code);
// Where a resume function goes on after its prologue. 0 for any other code.
uint32_t code_resume_point(const Code *code);
