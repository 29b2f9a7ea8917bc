// The table of releases. docs/dynamo.md says where in PyTorch each column is found.
#include "split/like/release.h"

#include "code/generated_names.h"
#include "opcodes/operands.h"
#include "split/like/locals.h"

static const ResumeNames NAMES = {RESUME_PREFIX,

                                  {"__nested_resume_fns", "__nested_frame_values"},
                                  PROLOGUE_FLAG};

// The first row that fits is taken, so the longer names come first.
// clang-format off
static const KnownManager MANAGERS[] = {
    // It makes all three of these again as set_grad_enabled.
    {"torch", "no_grad", {{VALUE_FALSE}}},
    {"torch", "enable_grad", {{VALUE_TRUE}}},
    {"torch", "set_grad_enabled", {{VALUE_LIVE, .keyword = "mode", 1}}, .acts_when_made = true},
    {"torch", "inference_mode", {{VALUE_TRUE, .keyword = "mode", 1}}},
    {"torch", "cpu.amp.autocast",
     {{VALUE_TEXT, "cpu"},
      {VALUE_LIVE, .keyword = "dtype", 2},
      {VALUE_TRUE, .keyword = "enabled", 1},
      {VALUE_TRUE, .keyword = "cache_enabled", 3}}},
    {"torch", "cuda.amp.autocast",
     {{VALUE_TEXT, "cuda"},
      {VALUE_LIVE, .keyword = "dtype", 2},
      {VALUE_TRUE, .keyword = "enabled", 1},
      {VALUE_TRUE, .keyword = "cache_enabled", 3}}},
    {"torch", "autocast",
     {{VALUE_LIVE, .keyword = "device_type", 1},
      {VALUE_NONE, .keyword = "dtype", 2},
      {VALUE_TRUE, .keyword = "enabled", 3},
      {VALUE_NONE, .keyword = "cache_enabled", 4}}},
    {"torch", "sdpa_kernel", {{VALUE_LIVE}}},
    {"torch", "disable_saved_tensors_hooks", {{VALUE_LIVE, .position = 1}}},
    {"torch", "error_on_graph_break", {{VALUE_LIVE, .keyword = "error_on_graph_break", 1}}},
    {"torch", "DisableTorchFunction"},
    {"torch", "DisableTorchFunctionSubclass"},
    // It makes all three of these again as nullcontext.
    {"torch", "record_function"},
    {"torch", "profile", .keeps_results = true},
    {"contextlib", "nullcontext"},
    {NULL},
};

// A slice is here because the passes make a subscript of it.
#define ITEMS_AND_STORES \
  OP_BINARY_SUBSCR, OP_BINARY_SLICE, OP_STORE_SUBSCR, OP_STORE_SLICE, OP_STORE_ATTR

static const Release RELEASES[] = {
    {"torch-2.10", "PyTorch 2.10",
     .newest_python = 14,
     .names = &NAMES,
     .live_before = dynamo_live_before,
     .passes_locals_as_assigned = true,
     .managers = MANAGERS,
     .resumes_at = (const Op[]){ITEMS_AND_STORES, OP_INVALID}},
    {"torch-2.14", "PyTorch 2.14",
     .newest_python = 14,
     .names = &NAMES,
     .live_before = dynamo_live_before,
     .passes_locals_as_assigned = true,
     .passes = 1U << PASS_PLAIN_ATTRIBUTES,
     .managers = MANAGERS,
     .resumes_at = (const Op[]){ITEMS_AND_STORES, OP_COMPARE_OP, OP_INVALID},
     .resumes_after_comprehension = true},
};
// clang-format on

const Release *release_at(size_t index) {
  return index < LENGTH(RELEASES) ? &RELEASES[index] : NULL;
}

const Release *release_required(Arena *arena, const char *name) {
  const char *known = NULL;
  for (const Release *release = RELEASES; release < RELEASES + LENGTH(RELEASES); release++) {
    if (strcmp(release->name, name) == 0)
      return release;
    known = known ? arena_printf(arena, "%s, %s", known, release->name) : release->name;
  }
  if (known)
    fail(arena->error, ERROR_USAGE, NONE, "--like takes one of %s, not '%.40s'", known, name);
  return NULL;
}

// break_graph_if_unsupported and generic_jump
bool release_resumes_at(const Release *release, const Code *code, uint32_t index) {
  const OpInfo *info = code_info(code, index);
  Op op = code_op(code, index);
  uint32_t subscript = 0;
  if (op == OP_BINARY_OP && operator_named(code->version, "[]", &subscript) == op &&
      code_at(code, index)->arg == subscript)
    op = OP_BINARY_SUBSCR;
  for (const Op *listed = release->resumes_at; *listed != OP_INVALID; listed++)
    if (*listed == op)
      return true;
  return info->is_call || op_tests_truth(info);
}
