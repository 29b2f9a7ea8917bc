// What each instruction does in each Python version, and the conventions of that version.
#pragma once

#include "base/error.h"

#include <stddef.h>

// An instruction by name, whatever its number in a given version.
typedef enum {
  OP_INVALID,
#define NAME(name) OP_##name,
#include "opcodes/names.def"
#undef NAME
  OP_COUNT
} Op;

typedef enum {
  OPERAND_NONE,
  OPERAND_NUMBER,
  OPERAND_CONSTANT,
  OPERAND_NAME,
  OPERAND_LOCAL,
  OPERAND_LOCAL_PAIR, // two slots of four bits each
  OPERAND_CELL,       // a cell or a free variable
  OPERAND_FORWARD,    // the jumps come last
  OPERAND_BACKWARD,
  OPERAND_ABSOLUTE,
} Operand;

typedef enum {
  FLOW_NEXT,
  FLOW_BRANCH, // to the next instruction or the target
  FLOW_SETUP,  // to the next instruction; opens a block whose handler is the target
  FLOW_JUMP,
  FLOW_RETURN,
  FLOW_RAISE,
} Flow;

// When a branch that tests a value jumps.
typedef enum {
  CONDITION_ABSENT, // it is no such branch; FOR_ITER and SEND are none
  CONDITION_TRUE,
  CONDITION_FALSE,
  CONDITION_NONE,
  CONDITION_NOT_NONE,
  CONDITION_NO_MATCH, // the exception is not of the class on top
} Condition;

// How the argument adds to an instruction's stack effect.
typedef enum {
  SPREAD_NONE,
  SPREAD_POPS,            // pops `arg` more values
  SPREAD_POPS_PAIRS,      // pops 2 * `arg` more
  SPREAD_POPS_BITS,       // pops one more for each bit of `arg & mask`
  SPREAD_PUSHES,          // pushes `arg` more
  SPREAD_PUSHES_AND_STAR, // pushes low byte + high bytes more
  SPREAD_REACHES,         // uses the slot `arg` deep under those it pops
  SPREAD_SHUFFLES,        // copies or moves slots within the top `arg`
} Spread;

// What an instruction does to the variable that it names.
typedef enum {
  ACCESS_NONE,
  ACCESS_LOAD,  // raises if unbound
  ACCESS_TRUST, // loads without looking: the variable must be bound
  ACCESS_TAKE,  // loads, bound or not, and unbinds
  ACCESS_STORE,
  ACCESS_DELETE, // raises if unbound
  ACCESS_WRAP,   // replaces the slot by a new cell that holds it
} Access;

// The letters of `pops`, `pushes` and `otherwise` are explained in semantics.def.
typedef struct {
  _Alignas(64) uint8_t pop_count; // a row is one cache line, and is found by a shift
  uint8_t push_count, otherwise_count;
  uint8_t operand, flow, spread, mask;
  uint8_t flag_bits; // low bits of the argument that are flags, not part of the index
  uint8_t access, condition;
  uint8_t halves[2];       // the two instructions that a fused one stands for
  uint8_t reversed;        // the same jump in the other direction
  uint8_t negated;         // the jump on the opposite condition
  uint8_t least, most;     // the range of a numeric argument, where `most` is not 0
  uint8_t reaches_further; // when it fails, it reads the slot this far under the one it reaches
  bool suspends;           // it yields to whoever resumed the generator or coroutine
  bool joins_next;         // nothing may come between it and the next instruction
  bool is_call;
  bool runs_inline; // not a call, but it too can enter a Python frame without leaving the
                    // interpreter
  bool is_quiet;    // it never raises
  char pops[8], pushes[9];
  char otherwise[8]; // what it pushes instead when it jumps, or when FLAG_CALLABLE is set
} OpInfo;

typedef struct {
  bool exists;
  uint8_t opcode, caches;
} OpEncoding;

enum {
  FLAG_CALLABLE = 1,        // LOAD_GLOBAL pushes a NULL too; LOAD_ATTR and LOAD_SUPER_ATTR a pair
  FLAG_SUPER_ARGUMENTS = 2, // LOAD_SUPER_ATTR stands for super(a, b), not super()
};

typedef enum { NULL_ABSENT, NULL_BELOW_CALLABLE, NULL_ABOVE_CALLABLE } NullPlace;
typedef enum { LINES_ONLY, LINES_EACH_INSTRUCTION, LINES_MERGED } LineStyle;

typedef struct {
  const char *name;            // "3.12"
  const OpInfo *ops;           // by Op
  const OpEncoding *encodings; // by Op
  const uint8_t *op_of_opcode; // 256 entries; OP_INVALID where a compiler emits none
  uint16_t magic;
  uint8_t minor, marshal_version;

  NullPlace null_place;
  LineStyle line_style;
  bool has_exception_table; // without one: a block stack, and three slots to an exception
  bool has_qualified_names;
  // Locals, cells and free variables are numbered together, and an argument that is a cell has one
  // slot.
  bool has_one_variable_list;
  bool marks_argument_kinds;  // a variable's kind also says which sort of argument it is
  bool locals_are_a_snapshot; // locals() gives a new dict each time
  bool nests_format_strings;  // an f-string's expression may hold any quote, and a backslash
  bool compiles_percent;      // '%s' % (x,) is compiled as an f-string
  bool unpacks_in_subscripts; // a[*b] is allowed
  bool folds_negations;       // `not a in b` is compiled as `a not in b`
  bool repeats_loop_tests;    // a while's test stands before the loop, and again at its end
  bool cleans_docstrings;     // the compiler takes their indentation off
  bool marks_docstrings;      // a flag says whether the first constant is one
  bool describes_classes;     // a class body sets __firstlineno__ and __static_attributes__
  bool defers_annotations;    // a function evaluates them when they are asked for
  bool has_raw_lasti;         // lasti is a raw integer on the stack, not an object
  uint8_t loop_slots;         // stack slots that a `for` loop holds
  uint8_t loop_end_length;    // instructions at a FOR_ITER's target that belong to it
  uint8_t comparison_shift;   // COMPARE_OP's argument >> this is the comparison
  // An exception from a frame entered inline finds its handler by the unit before the instruction.
  bool unwinds_from_before;
  // A signal at a backward jump finds its handler by the unit before the jump's target.
  bool interrupts_before_target;
  bool checks_every_load;     // no instruction trusts a slot to be filled that can be empty
  bool comparisons_recurse;   // comparing two ints counts against Python's recursion limit
  bool yield_counts_handlers; // YIELD_VALUE's argument is the number of handlers around it
  bool dis_prints_labels;     // and exclusive ends, in the place of offsets and inclusive ones
  bool dynamo_supported;      // PyTorch 2.10 runs on it
} Version;

enum { VERSION_COUNT = 6, MAX_BLOCKS = 20 };

// Oldest first; NULL past the end.
const Version *version_at(size_t index);
// An unknown name is ERROR_USAGE.
const Version *version_required(Error *error, const char *name);
const Version *version_of_magic(uint16_t magic);

const char *op_name(Op op);
// OP_INVALID where no version has that name.
Op op_named(const char *name, size_t size);

static inline const OpInfo *op_info(const Version *version, Op op) {
  return &version->ops[op];
}
static inline bool version_has(const Version *version, Op op) {
  return version->encodings[op].exists;
}
static inline bool op_has_target(const OpInfo *info) {
  return info->operand >= OPERAND_FORWARD;
}
static inline bool op_falls_through(const OpInfo *info) {
  return info->flow <= FLOW_SETUP;
}
// Its target is somewhere that control goes. END_ASYNC_FOR's is only a note for sys.monitoring.
static inline bool op_jumps(const OpInfo *info) {
  return op_has_target(info) && info->flow != FLOW_NEXT;
}

static inline bool op_tests_truth(const OpInfo *info) {
  return info->condition == CONDITION_TRUE || info->condition == CONDITION_FALSE;
}

// `value` or 0, without a branch: which instruction comes next is too hard to predict.
static inline uint32_t only_if(bool condition, uint32_t value) {
  return value & (0U - condition);
}

static inline uint32_t op_pops(const OpInfo *info, uint32_t arg) {
  if (info->spread == SPREAD_POPS_PAIRS)
    return arg > INT32_MAX / 2 ? INT32_MAX : info->pop_count + 2 * arg;
  if (info->spread == SPREAD_POPS_BITS)
    return info->pop_count + (uint32_t)__builtin_popcount(arg & info->mask);
  return info->pop_count + only_if(info->spread == SPREAD_POPS, arg);
}

static inline uint32_t op_pushes(const OpInfo *info, uint32_t arg, bool otherwise) {
  if (info->spread == SPREAD_PUSHES)
    return info->push_count + arg;
  if (info->spread == SPREAD_PUSHES_AND_STAR)
    return info->push_count + (arg & 255) + (arg >> 8);
  return only_if(otherwise, info->otherwise_count) | only_if(!otherwise, info->push_count);
}
