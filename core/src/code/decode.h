#pragma once

#include "code/code.h"
#include "code/faults.h"

// Each instruction's `origin` is its offset, after any EXTENDED_ARG. Each exception-table entry
// becomes one Handler, in order.
// Gives NULL for bytes that make no sense. The reasons go to `faults`, or, if that is NULL, the
// first becomes the arena's error.
Code *decode(Arena *arena, const Version *version, const CodeObject *object, Faults *faults);
// The same, quicker and without positions.
Code *decode_for_checks(Arena *arena, const Version *version, const CodeObject *object,
                        Faults *faults);

// For showing broken code: gives what it can. Unless `whole` comes back true, a value may be NULL,
// a target NONE and a slot out of range, and the code must not be analysed.
Code *decode_partly(Arena *arena, const Version *version, const CodeObject *object, Faults *faults,
                    bool *whole);

// For code that is as decoded: where instruction `index` starts, with its EXTENDED_ARGs, which is
// where jumps land. The instruction count gives the end of the code.
uint32_t decoded_start(const Code *code, uint32_t index);
// For code whose origins ascend: the last instruction with an origin up to `offset`, or NONE.
uint32_t code_index_of_origin(const Code *code, uint32_t offset);
