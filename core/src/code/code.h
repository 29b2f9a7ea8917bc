// Symbolic code: no EXTENDED_ARG, caches or offsets. Jumps and handlers name instructions by
// their index, and operands are values, names and variable slots.
#pragma once

#include "code/purpose.h"
#include "format/line_table.h"

#include <string.h>

typedef struct {
  uint8_t op;    // an Op
  uint8_t flags; // the flag bits that share the argument with a name
  // Choices that do not change the meaning, kept so that a round trip is exact:
  uint8_t least_prefixes; // EXTENDED_ARGs, where the original has more than it needs
  bool splits_lines : 1;  // a line-table entry starts here though the position is the same
  bool joins_lines : 1;   // none starts here, though 3.11 gives each instruction its own
  // A number; a variable's slot; for a constant or name, the index that it would like to keep.
  uint32_t arg;
  union {
    const Object *value;  // a constant or a name
    uint32_t target;      // a jump
    uint32_t second_slot; // a fused pair
  };
  uint32_t handler; // in Code.handlers; NONE for none, and always on 3.10
  uint32_t origin;  // the offset of the original instruction that it stands for, or NONE
  Position position;
  const Purpose *purpose; // NULL for an instruction that is as it was
} Instr;

typedef struct {
  uint32_t target, depth;
  bool lasti;
} Handler;

// The bits of CPython's co_localspluskinds.
enum {
  VARIABLE_POSITIONAL = 0x02,
  VARIABLE_KEYWORD = 0x04,
  VARIABLE_STARRED = 0x08,
  VARIABLE_HIDDEN = 0x10,
  VARIABLE_LOCAL = 0x20,
  VARIABLE_CELL = 0x40,
  VARIABLE_FREE = 0x80,
};

typedef struct {
  const Object *name;
  uint8_t kind;
} Variable;

// Lists of variables that were assembled lately. Code that has the same one again shares it.
typedef struct {
  const Object *lists[16];
  uint32_t count;
} RecentLists;

typedef struct {
  const Version *version;
  CodeHeader header; // its stack size is the least that assembly declares
  LIST(Instr) instrs;
  LIST(Handler) handlers;
  // Arguments first, the others in any order: assembly puts locals before cells before free
  // variables. On 3.10 an argument that is a cell has two slots, one of each kind.
  LIST(Variable) variables;
  // Tuples that assembly starts from and adds to. NULL is empty.
  const Object *constants, *names;
  RecentLists *recent; // it may be NULL
} Code;

static inline const Instr *code_at(const Code *code, uint32_t index) {
  return &code->instrs.items[index];
}
static inline const OpInfo *code_info(const Code *code, uint32_t index) {
  return op_info(code->version, code_at(code, index)->op);
}
// OP_INVALID past the end.
static inline Op code_op(const Code *code, uint32_t index) {
  return index < code->instrs.count ? code_at(code, index)->op : OP_INVALID;
}
static inline const char *code_variable_name(const Code *code, uint32_t slot) {
  return object_text(code->variables.items[slot].name);
}

// All parameters, `*args` and `**kwargs` included.
static inline uint32_t header_parameter_count(const CodeHeader *header) {
  return header->argument_count + header->keyword_only_count + !!(header->flags & CO_VARARGS) +
         !!(header->flags & CO_VARKEYWORDS);
}

static inline const char *header_title(const CodeHeader *header) {
  return object_text(header->qualified_name ? header->qualified_name : header->name);
}

// The first instruction of the group, such as KW_NAMES, PRECALL, CALL, that `index` ends.
uint32_t code_group_start(const Code *code, uint32_t index);
uint32_t code_group_end(const Code *code, uint32_t index);
// The first slot with that name and any of those kind bits, or NONE.
uint32_t code_find_variable(const Code *code, const char *name, uint8_t kinds);
// The number of instructions that set up the frame: cells, free variables and RESUME.
uint32_t code_prefix_length(const Code *code);
// The same, but past all that a generator or coroutine does before it is first resumed, too.
uint32_t code_body_start(const Code *code);
// Underscores that, put after a generated name, make it differ from every variable of the code.
const char *code_fresh_suffix(Arena *arena, const Code *code);

typedef struct {
  uint32_t slot;
  Access access;
} VariableUse;

// What an instruction does to slots themselves, in order (not to the contents of cells).
// Returns how many of `uses` it filled.
static inline unsigned instr_variable_uses(const Version *version, const Instr *instr,
                                           VariableUse uses[2]) {
  const OpInfo *info = op_info(version, instr->op);
  switch (info->operand) {
  case OPERAND_LOCAL:
    uses[0] = (VariableUse){instr->arg, info->access};
    return 1;
  case OPERAND_CELL:
    uses[0] = (VariableUse){instr->arg, info->access == ACCESS_WRAP ? ACCESS_WRAP : ACCESS_TRUST};
    return 1;
  case OPERAND_LOCAL_PAIR:
    uses[0] = (VariableUse){instr->arg, op_info(version, info->halves[0])->access};
    uses[1] = (VariableUse){instr->second_slot, op_info(version, info->halves[1])->access};
    return 2;
  default:
    return 0;
  }
}

// Whether it pushes its OpInfo's `otherwise` even without jumping.
static inline bool instr_pushes_otherwise(const Instr *instr) {
  return (instr->op == OP_LOAD_SPECIAL ? instr->arg : instr->flags) & FLAG_CALLABLE;
}

static inline bool instr_loads_constant(const Instr *instr) {
  return instr->op == OP_LOAD_CONST || instr->op == OP_LOAD_SMALL_INT ||
         instr->op == OP_LOAD_COMMON_CONSTANT;
}

static inline bool instr_names(const Version *version, const Instr *instr, const char *name) {
  return op_info(version, instr->op)->operand == OPERAND_NAME && object_is_text(instr->value, name);
}

static inline bool position_same(Position a, Position b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

// The stack depth on entry: a 3.10 generator starts with the value that was sent to it.
static inline uint32_t code_entry_depth(const Code *code) {
  return version_has(code->version, OP_GEN_START) &&
         code->header.flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR);
}

// What an instruction that loads a constant pushes. NULL for a builtin, which has no Object.
const Object *instr_constant(Arena *arena, const Instr *instr);

// Whether it pushes a cell itself, as for a closure.
static inline bool instr_loads_cell(const Code *code, const Instr *instr) {
  bool is_plain_load = instr->op == OP_LOAD_FAST || instr->op == OP_LOAD_FAST_BORROW;
  return instr->op == OP_LOAD_CLOSURE ||
         (is_plain_load && !version_has(code->version, OP_LOAD_CLOSURE) &&
          code->variables.items[instr->arg].kind & (VARIABLE_CELL | VARIABLE_FREE));
}
