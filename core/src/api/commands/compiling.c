// `compiling`: the facts about opcodes by which the page reads a compiler's stages. They include
// the pseudo-instructions, which exist only between code generation and assembly.
#include "api/job.h"

#include "opcodes/help.h"

typedef struct {
  const char *name;
  const char *flow;
  // The optimiser may exchange an instruction for another of its family.
  const char *family;
  const char *operand;
  const char *help;
} Pseudo;

enum { FIRST_MINOR_WITH_STAGES = 14 };

static const Pseudo PSEUDOS[] = {
    {"ANNOTATIONS_PLACEHOLDER", "next", NULL, NULL,
     "Keeps a place for the code that stores the module's annotations."},
    {"JUMP", "jump", "jump", "target",
     "Jumps. The direction is settled once the code is laid out."},
    {"JUMP_NO_INTERRUPT", "jump", "jump", "target", "Jumps, without looking for signals."},
    {"JUMP_IF_FALSE", "branch", "test", "target", "Jumps if the top value is false, and keeps it."},
    {"JUMP_IF_TRUE", "branch", "test", "target", "Jumps if the top value is true, and keeps it."},
    {"LOAD_CLOSURE", "next", "load", "cell", "Pushes a variable's cell, and not what it holds."},
    {"STORE_FAST_MAYBE_NULL", "next", "store", "local",
     "Puts back a variable that a comprehension hid, bound or not."},
    {"SETUP_FINALLY", "setup", NULL, "target", "Starts the range of a handler."},
    {"SETUP_CLEANUP", "setup", NULL, "target", "Starts the range of a handler that raises again."},
    {"SETUP_WITH", "setup", NULL, "target", "Starts the range of a `with` block's handler."},
    {"POP_BLOCK", "close", NULL, NULL, "Ends the range of the innermost handler."},
};

static const char *const FLOWS[] = {
    [FLOW_NEXT] = "next", [FLOW_BRANCH] = "branch", [FLOW_SETUP] = "setup",
    [FLOW_JUMP] = "jump", [FLOW_RETURN] = "end",    [FLOW_RAISE] = "end",
};

static const char *const OPERANDS[] = {
    [OPERAND_CONSTANT] = "constant", [OPERAND_NAME] = "name",       [OPERAND_LOCAL] = "local",
    [OPERAND_LOCAL_PAIR] = "local",  [OPERAND_CELL] = "cell",       [OPERAND_FORWARD] = "target",
    [OPERAND_BACKWARD] = "target",   [OPERAND_ABSOLUTE] = "target",
};

static const char *const ACCESSES[] = {
    [ACCESS_LOAD] = "load",   [ACCESS_TRUST] = "load",    [ACCESS_TAKE] = "hide",
    [ACCESS_STORE] = "store", [ACCESS_DELETE] = "delete", [ACCESS_WRAP] = "share",
};

// What it does to the variable that it names, wherever that is kept. NULL if it names none.
static const char *access_of(const OpInfo *info, Op op) {
  switch (op) {
  case OP_LOAD_NAME:
  case OP_LOAD_GLOBAL:
  case OP_LOAD_FROM_DICT_OR_GLOBALS:
    return "load";
  case OP_STORE_NAME:
  case OP_STORE_GLOBAL:
    return "store";
  case OP_DELETE_NAME:
  case OP_DELETE_GLOBAL:
    return "delete";
  case OP_LOAD_CLOSURE:
    return "share";
  default:
    return ACCESSES[info->access];
  }
}

static const char *family_of(const OpInfo *info, Op op) {
  if (op == OP_LOAD_CONST || op == OP_LOAD_SMALL_INT || op == OP_LOAD_COMMON_CONSTANT)
    return "constant";
  if (op == OP_NOP)
    return "nothing";
  if (op == OP_POP_TOP)
    return "discard";
  if (info->flow == FLOW_JUMP)
    return "jump";
  if (info->negated != OP_INVALID)
    return "test";
  if (info->operand == OPERAND_LOCAL && info->access != ACCESS_DELETE)
    return ACCESSES[info->access];
  return NULL;
}

// Whether the optimiser may work it out beforehand, where its operands are constants.
static bool can_fold(Op op) {
  switch (op) {
  case OP_BINARY_OP:
  case OP_UNARY_INVERT:
  case OP_UNARY_NEGATIVE:
  case OP_UNARY_NOT:
  case OP_TO_BOOL:
  case OP_CALL_INTRINSIC_1:
  case OP_BUILD_TUPLE:
  case OP_BUILD_LIST:
  case OP_BUILD_SET:
  case OP_LIST_APPEND:
  case OP_SET_ADD:
    return true;
  default:
    return false;
  }
}

static void report_opcode(Json table, const Version *version, Op op) {
  const OpInfo *info = op_info(version, op);
  Json row = json_object(table, op_name(op));
  json_string(row, "flow", FLOWS[info->flow]);
  json_string(row, "family", family_of(info, op));
  json_string(row, "operand", OPERANDS[info->operand]);
  json_string(row, "help", op_help(version, op));
  json_string(row, "access", access_of(info, op));
  json_bool(row, "canFold", can_fold(op));
  json_bool(row, "testsNone", op == OP_POP_JUMP_IF_NONE || op == OP_POP_JUMP_IF_NOT_NONE);
  json_bool(row, "isPrefix", op == OP_EXTENDED_ARG);
  if (info->operand != OPERAND_LOCAL_PAIR)
    return;
  Json halves = json_array(row, "halves");
  json_string(halves, NULL, op_name((Op)info->halves[0]));
  json_string(halves, NULL, op_name((Op)info->halves[1]));
}

static void report_pseudo(Json table, const Pseudo *pseudo) {
  Json row = json_object(table, pseudo->name);
  json_string(row, "flow", pseudo->flow);
  json_string(row, "family", pseudo->family);
  json_string(row, "operand", pseudo->operand);
  json_string(row, "help", pseudo->help);
  json_bool(row, "isPseudo", true);
}

void command_compiling(Job *job) {
  const char *name = job_option(job, OPTION_PYTHON);
  const Version *version = version_required(job->arena->error, name ? name : "");
  if (!version)
    return;
  Json report = json_object(json_start(job->arena), NULL);
  Json table = json_object(report, "opcodes");
  for (Op op = OP_INVALID + 1; op < OP_COUNT; op++)
    if (version_has(version, op))
      report_opcode(table, version, op);
  if (version->minor >= FIRST_MINOR_WITH_STAGES)
    for (size_t i = 0; i < sizeof PSEUDOS / sizeof *PSEUDOS; i++)
      report_pseudo(table, &PSEUDOS[i]);
  json_print(report, &job->result->report);
}
