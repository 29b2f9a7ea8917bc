// What numeric arguments stand for.
#pragma once

#include "base/arena.h"
#include "opcodes/opcodes.h"

// The instruction and argument for a symbol such as "+", "[]" or "is not", or OP_INVALID.
Op operator_named(const Version *version, const char *symbol, uint32_t *arg);
// Such as "+" for BINARY_OP 0, in dis's words. Empty where the number speaks for itself.
const char *number_meaning(Arena *arena, const Version *version, Op op, uint32_t arg);
// A name with its flag bits, such as "print + NULL", in dis's words.
const char *name_with_flags(Arena *arena, const Version *version, Op op, const char *name,
                            unsigned flags);
// The other way round from operator_named. NULL for an instruction that is no binary operator.
const char *operator_symbol(const Version *version, Op op, uint32_t arg);
// What Python calls the builtin that LOAD_COMMON_CONSTANT loads. Empty for a plain value.
const char *common_builtin_name(uint32_t arg);
