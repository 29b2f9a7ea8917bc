#include "opcodes/operands.h"

#include "base/buffer.h"

// In the order of BINARY_OP's argument, with the instruction that 3.10 has for each.
// clang-format off
#define ARITHMETIC(ROW)                                                                            \
  ROW("+", ADD) ROW("&", AND) ROW("//", FLOOR_DIVIDE) ROW("<<", LSHIFT) ROW("@", MATRIX_MULTIPLY)  \
  ROW("*", MULTIPLY) ROW("%", MODULO) ROW("|", OR) ROW("**", POWER) ROW(">>", RSHIFT)              \
  ROW("-", SUBTRACT) ROW("/", TRUE_DIVIDE) ROW("^", XOR)
// clang-format on
#define PLAIN_SYMBOL(symbol, name) symbol,
#define IN_PLACE_SYMBOL(symbol, name) symbol "=",
#define PLAIN_OP(symbol, name) OP_BINARY_##name,
#define IN_PLACE_OP(symbol, name) OP_INPLACE_##name,

static const char *const SYMBOLS[] = {ARITHMETIC(PLAIN_SYMBOL) ARITHMETIC(IN_PLACE_SYMBOL) "[]"};
static const uint8_t OWN_OPS[] = {ARITHMETIC(PLAIN_OP) ARITHMETIC(IN_PLACE_OP) OP_BINARY_SUBSCR};
static const char *const COMPARISONS[] = {"<", "<=", "==", "!=", ">", ">="};
static const char *const IDENTITIES[] = {"is", "is not"};
static const char *const MEMBERSHIPS[] = {"in", "not in"};
static const char *const CONVERSIONS[] = {"", "str", "repr", "ascii"};
static const char *const SPECIALS[] = {"__enter__", "__exit__", "__aenter__", "__aexit__"};
static const char *const ATTRIBUTES[] = {"defaults", "kwdefaults", "annotations", "closure",
                                         "annotate"};
static const char *const COMMON[] = {"AssertionError",
                                     "NotImplementedError",
                                     "tuple",
                                     "<built-in function all>",
                                     "<built-in function any>",
                                     "list",
                                     "set",
                                     "None",
                                     "''",
                                     "True",
                                     "False",
                                     "-1"};
static const char *const INTRINSICS_1[] = {
    "1_INVALID",      "PRINT",          "IMPORT_STAR",       "STOPITERATION_ERROR",
    "ASYNC_GEN_WRAP", "UNARY_POSITIVE", "LIST_TO_TUPLE",     "TYPEVAR",
    "PARAMSPEC",      "TYPEVARTUPLE",   "SUBSCRIPT_GENERIC", "TYPEALIAS"};
static const char *const INTRINSICS_2[] = {"2_INVALID",
                                           "PREP_RERAISE_STAR",
                                           "TYPEVAR_WITH_BOUND",
                                           "TYPEVAR_WITH_CONSTRAINTS",
                                           "SET_FUNCTION_TYPE_PARAMS",
                                           "SET_TYPEPARAM_DEFAULT"};

#define WORD(words, index) ((index) < LENGTH(words) ? (words)[index] : "")
#define FIND(words, symbol, index) find_word(words, LENGTH(words), symbol, index)

static bool find_word(const char *const *words, size_t count, const char *word, uint32_t *index) {
  for (*index = 0; *index < count; ++*index)
    if (strcmp(words[*index], word) == 0)
      return true;
  return false;
}

Op operator_named(const Version *version, const char *symbol, uint32_t *arg) {
  // The outcomes (unordered, less, greater, equal) for which a comparison holds.
  static const uint8_t OUTCOMES[] = {2, 10, 8, 7, 4, 12};
  if (FIND(SYMBOLS, symbol, arg)) {
    Op own = OWN_OPS[*arg];
    *arg = version_has(version, own) ? 0 : *arg;
    return version_has(version, own) ? own : OP_BINARY_OP;
  }
  if (FIND(COMPARISONS, symbol, arg)) {
    *arg = *arg << version->comparison_shift | (version->comparison_shift ? OUTCOMES[*arg] : 0);
    return OP_COMPARE_OP;
  }
  return FIND(IDENTITIES, symbol, arg)    ? OP_IS_OP
         : FIND(MEMBERSHIPS, symbol, arg) ? OP_CONTAINS_OP
                                          : OP_INVALID;
}

const char *operator_symbol(const Version *version, Op op, uint32_t arg) {
  for (size_t i = 0; i < LENGTH(OWN_OPS); i++)
    if (OWN_OPS[i] == op)
      return SYMBOLS[i];
  switch (op) {
  case OP_BINARY_OP:
    return WORD(SYMBOLS, arg);
  case OP_COMPARE_OP:
    return WORD(COMPARISONS, arg >> version->comparison_shift);
  case OP_IS_OP:
    return WORD(IDENTITIES, arg);
  case OP_CONTAINS_OP:
    return WORD(MEMBERSHIPS, arg);
  default:
    return NULL;
  }
}

const char *common_builtin_name(uint32_t arg) {
  static const char *const NAMES[] = {
      "AssertionError", "NotImplementedError", "tuple", "all", "any", "list", "set"};
  return WORD(NAMES, arg);
}

static const char *function_attributes(Arena *arena, uint32_t arg) {
  Buffer words = {.error = arena->error};
  for (size_t bit = 0; bit < LENGTH(ATTRIBUTES); bit++)
    if (arg >> bit & 1)
      put_format(&words, "%s%s", words.size ? ", " : "", ATTRIBUTES[bit]);
  return buffer_finish(&words, arena);
}

const char *number_meaning(Arena *arena, const Version *version, Op op, uint32_t arg) {
  enum { TO_BOOL = 16, WITH_FORMAT = 4 };
  const char *comparison = WORD(COMPARISONS, arg >> version->comparison_shift);
  switch (op) {
  case OP_BINARY_OP:
    return WORD(SYMBOLS, arg);
  case OP_COMPARE_OP:
    return version_has(version, OP_TO_BOOL) && arg & TO_BOOL
               ? arena_printf(arena, "bool(%s)", comparison)
               : comparison;
  case OP_IS_OP:
    return WORD(IDENTITIES, arg);
  case OP_CONTAINS_OP:
    return WORD(MEMBERSHIPS, arg);
  case OP_CONVERT_VALUE:
    return WORD(CONVERSIONS, arg);
  case OP_FORMAT_VALUE:
    return arg & WITH_FORMAT
               ? arena_printf(arena, "%s%swith format", CONVERSIONS[arg & 3], arg & 3 ? ", " : "")
               : CONVERSIONS[arg & 3];
  case OP_MAKE_FUNCTION:
  case OP_SET_FUNCTION_ATTRIBUTE:
    return function_attributes(arena, arg);
  case OP_LOAD_SPECIAL:
    return WORD(SPECIALS, arg);
  case OP_LOAD_COMMON_CONSTANT:
    return WORD(COMMON, arg);
  case OP_CALL_INTRINSIC_1:
    return arena_printf(arena, "INTRINSIC_%s", WORD(INTRINSICS_1, arg));
  case OP_CALL_INTRINSIC_2:
    return arena_printf(arena, "INTRINSIC_%s", WORD(INTRINSICS_2, arg));
  default:
    return "";
  }
}

const char *name_with_flags(Arena *arena, const Version *version, Op op, const char *name,
                            unsigned flags) {
  if (op == OP_IMPORT_NAME && flags)
    return arena_printf(arena, "%s + %s", name, flags & 1 ? "lazy" : "eager");
  if (!(flags & FLAG_CALLABLE))
    return name;
  const char *extra = op == OP_LOAD_GLOBAL ? "NULL" : "NULL|self";
  bool below = version->null_place == NULL_BELOW_CALLABLE;
  return arena_printf(arena, "%s + %s", below ? extra : name, below ? name : extra);
}
