// One row for each supported Python version.
#include "opcodes/opcodes.h"

#include <string.h>

// The vocabulary of semantics.def. Its strings initialise arrays, so cannot be parenthesised.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ROW(name, popped, pushed, ...)                                                             \
  [OP_##name] = {.pops = popped,                                                                   \
                 .pop_count = sizeof(popped) - 1,                                                  \
                 .pushes = pushed,                                                                 \
                 .push_count = sizeof(pushed) - 1,                                                 \
                 __VA_ARGS__},
#define OTHERWISE(pushed) .otherwise = pushed, .otherwise_count = sizeof(pushed) - 1
// NOLINTEND(bugprone-macro-parentheses)
#define NOTHING .operand = OPERAND_NONE
#define NUMBER .operand = OPERAND_NUMBER
#define RANGE(low, high) NUMBER, .least = (low), .most = (high)
#define SPREAD(how) NUMBER, .spread = SPREAD_##how
#define QUIET .is_quiet = true
#define SUSPENDS .suspends = true
#define INLINE .runs_inline = true
#define CONSTANT .operand = OPERAND_CONSTANT
#define NAME_AND_FLAGS(bits) .operand = OPERAND_NAME, .flag_bits = (bits)
#define LOCAL(how) .operand = OPERAND_LOCAL, .access = ACCESS_##how
#define CELL(how) .operand = OPERAND_CELL, .access = ACCESS_##how
#define FUSED(first, second) .operand = OPERAND_LOCAL_PAIR, .halves = {OP_##first, OP_##second}
#define JUMP(way, turned) .operand = OPERAND_##way, .flow = FLOW_JUMP, .reversed = OP_##turned
#define BRANCH(way) .operand = GLUE(OPERAND_, way), .flow = FLOW_BRANCH
#define SETUP .operand = OPERAND_FORWARD, .flow = FLOW_SETUP

#define GLUE(left, right) left##right
#define SUFFIXED(name, minor) GLUE(name, minor)
#define TABLE(name) SUFFIXED(name, MINOR)

#define MINOR 10
#include "opcodes/tables.def"
#define MINOR 11
#include "opcodes/tables.def"
#define MINOR 12
#include "opcodes/tables.def"
#define MINOR 13
#include "opcodes/tables.def"
#define MINOR 14
#include "opcodes/tables.def"
#define MINOR 15
#include "opcodes/tables.def"

#define PYTHON(number)                                                                             \
  .name = "3." #number, .minor = (number), .magic = MAGIC##number,                                 \
  .marshal_version = MARSHAL##number, .ops = OPS##number, .encodings = ENCODINGS##number,          \
  .op_of_opcode = OPCODES##number

#define SINCE_311                                                                                  \
  .has_exception_table = true, .has_qualified_names = true, .has_one_variable_list = true,         \
  .compiles_percent = true, .unpacks_in_subscripts = true
#define UNTIL_313 .folds_negations = true, .repeats_loop_tests = true

// clang-format off
static const Version VERSIONS[VERSION_COUNT] = {
    {PYTHON(10), .null_place = NULL_ABSENT, .line_style = LINES_ONLY,
     UNTIL_313, .loop_slots = 1, .checks_every_load = true, .comparisons_recurse = true, .dynamo_supported = true},
    {PYTHON(11), .null_place = NULL_BELOW_CALLABLE, .line_style = LINES_EACH_INSTRUCTION,
     SINCE_311, UNTIL_313, .loop_slots = 1, .comparisons_recurse = true, .interrupts_before_target = true,
     .dynamo_supported = true},
    {PYTHON(12), .null_place = NULL_BELOW_CALLABLE, .line_style = LINES_MERGED, .nests_format_strings = true,
     SINCE_311, UNTIL_313, .loop_slots = 1, .loop_end_length = 1, .comparison_shift = 4,
     .interrupts_before_target = true, .yield_counts_handlers = true, .dynamo_supported = true},
    {PYTHON(13), .null_place = NULL_ABOVE_CALLABLE, .line_style = LINES_MERGED, .nests_format_strings = true,
     .cleans_docstrings = true, .describes_classes = true,
     SINCE_311, UNTIL_313, .loop_slots = 1, .loop_end_length = 2, .comparison_shift = 5,
     .dis_prints_labels = true, .unwinds_from_before = true,
     .locals_are_a_snapshot = true, .dynamo_supported = true},
    {PYTHON(14), .null_place = NULL_ABOVE_CALLABLE, .line_style = LINES_MERGED, .nests_format_strings = true,
     .cleans_docstrings = true, .describes_classes = true,
     .marks_docstrings = true, .defers_annotations = true,
     SINCE_311, .loop_slots = 1, .loop_end_length = 2, .comparison_shift = 5,
     .dis_prints_labels = true, .unwinds_from_before = true,
     .locals_are_a_snapshot = true, .marks_argument_kinds = true, .has_raw_lasti = true,
     .dynamo_supported = true},
    {PYTHON(15), .null_place = NULL_ABOVE_CALLABLE, .line_style = LINES_MERGED, .nests_format_strings = true,
     .cleans_docstrings = true, .describes_classes = true,
     .marks_docstrings = true, .defers_annotations = true,
     SINCE_311, .loop_slots = 2, .loop_end_length = 2, .comparison_shift = 5,
     .dis_prints_labels = true, .unwinds_from_before = true,
     .locals_are_a_snapshot = true, .marks_argument_kinds = true, .has_raw_lasti = true},
};
// clang-format on

const Version *version_at(size_t index) {
  return index < VERSION_COUNT ? &VERSIONS[index] : NULL;
}

const Version *version_required(Error *error, const char *name) {
  for (size_t i = 0; i < VERSION_COUNT; i++)
    if (strcmp(VERSIONS[i].name, name) == 0)
      return &VERSIONS[i];
  fail(error, ERROR_USAGE, NONE, "Python '%.20s' is not one of %s to %s", name, VERSIONS[0].name,
       VERSIONS[VERSION_COUNT - 1].name);
  return NULL;
}

const Version *version_of_magic(uint16_t magic) {
  for (size_t i = 0; i < VERSION_COUNT; i++)
    if (VERSIONS[i].magic == magic)
      return &VERSIONS[i];
  return NULL;
}
