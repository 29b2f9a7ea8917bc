// Each rule names the function of torch/_dynamo/symbolic_convert.py that decides it.
#include "split/like/verdicts.h"

#include "split/contexts.h"
#include "split/like/comprehensions.h"
#include "split/like/managers.h"

typedef struct {
  const Release *release;
  const Stacks *stacks;
  bool carries_blocks;
  const bool *enters_known;           // by instruction; NULL if the code has no `with`
  const uint32_t *comprehension_ends; // NULL if the release gives up in one
  const char *other_instruction;      // the verdict on one that it never resumes at
} Judge;

// ---- The instruction ----

// create_call_resume_at
static const char *return_verdict(const Code *code, uint32_t index) {
  bool returns_result = code_op(code, index + 1) == OP_RETURN_VALUE &&
                        code_info(code, index)->flow == FLOW_NEXT &&
                        code_op(code, index) != OP_STORE_FAST_LOAD_FAST;
  return returns_result
             ? "TorchDynamo makes no resume function where the result is returned at once"
             : NULL;
}

// ---- What is around it: should_compile_partial_graph and maybe_has_backedge ----

static bool is_in_try(const Stacks *stacks, uint32_t index) {
  const Code *code = stacks->code;
  uint32_t handler = stacks_handler_target(stacks, index);
  for (uint32_t steps = code->handlers.count + MAX_BLOCKS; handler != NONE && steps > 0; steps--) {
    if (!is_with_handler(code, handler))
      return true;
    handler = stacks_handler_target(stacks, handler);
    if (handler != NONE && code->version->has_exception_table) // past the handler's own clean-up
      handler = stacks_handler_target(stacks, handler);
  }
  for (const Block *block = stacks->blocks ? stacks->blocks[index] : NULL; block;
       block = block->outer)
    if (block->is_handler)
      return true;
  return false;
}

static const char *with_verdict(const Judge *judge, uint32_t index) {
  bool is_in_with = false;
  for (const Slot *slot = judge->stacks->before[index]; judge->enters_known && slot->depth;
       slot = slot->below) {
    if (slot->kind == SLOT_WITH_EXIT && !judge->enters_known[slot->producer])
      return "TorchDynamo gives up inside a with block unless the manager is one that it knows "
             "and re-enters, such as torch.no_grad()";
    is_in_with |= slot->kind == SLOT_WITH_EXIT;
  }
  return is_in_with && judge->carries_blocks
             ? "TorchDynamo does not carry a with block across a break: it re-enters it"
             : NULL;
}

static const char *verdict_at(const Judge *judge, uint32_t index, bool is_in_loop) {
  const Code *code = judge->stacks->code;
  uint32_t end = judge->comprehension_ends ? judge->comprehension_ends[index] : NONE;
  // comprehension_graph_break.py, which looks for neither loops nor try blocks.
  if (end != NONE)
    return return_verdict(code, end) ? return_verdict(code, end) : with_verdict(judge, index);
  if (is_in_loop)
    return "TorchDynamo does not resume inside a loop: it gives up on the whole frame";
  if (is_in_try(judge->stacks, index))
    return "TorchDynamo does not resume inside a try block, an exception handler or an inlined "
           "comprehension";
  if (!release_resumes_at(judge->release, code, index))
    return judge->other_instruction;
  return return_verdict(code, index) ? return_verdict(code, index) : with_verdict(judge, index);
}

// ---- The function ----

static const char *function_verdict(Arena *arena, const Release *release, const Code *code) {
  if (code->version->minor > release->newest_python)
    return arena_printf(arena_root(arena), "%s does not run on this version of Python",
                        release->title);
  return code->header.flags & CO_SUSPENDS ? "TorchDynamo does not resume a generator or a coroutine"
                                          : NULL;
}

static const char *describe_other_instruction(Arena *arena, const Release *release) {
  bool at_comparisons = false;
  for (const Op *op = release->resumes_at; *op != OP_INVALID; op++)
    at_comparisons |= *op == OP_COMPARE_OP;
  return arena_printf(arena_root(arena),
                      "TorchDynamo resumes after a call, a test of truth, %sa subscript or a store "
                      "into an object, and not after this instruction",
                      at_comparisons ? "a comparison, " : "");
}

// It takes a jump back over the break, before the next return, for a loop. So this goes backwards.
static void judge_instructions(const Judge *judge, const char **verdicts) {
  const Code *code = judge->stacks->code;
  uint32_t lowest_target = NONE;
  for (uint32_t i = code->instrs.count; i-- > 0;) {
    const OpInfo *info = code_info(code, i);
    if (info->joins_next && i + 1 < code->instrs.count)
      verdicts[i] = verdicts[i + 1];
    else if (judge->stacks->before[i])
      verdicts[i] = verdict_at(judge, i, lowest_target < i);
    if (info->flow == FLOW_RETURN)
      lowest_target = NONE;
    else if (op_jumps(info) && code_at(code, i)->target < lowest_target)
      lowest_target = code_at(code, i)->target;
  }
}

const char **dynamo_verdicts(Arena *arena, const Release *release, Scope *scope, Stacks *stacks,
                             bool carries_blocks) {
  const Code *code = stacks->code;
  const char **verdicts = NEW(arena, const char *, code->instrs.count);
  const char *everywhere = function_verdict(arena, release, code);
  for (uint32_t i = 0; verdicts && i < code->instrs.count; i++)
    verdicts[i] = everywhere;
  if (everywhere)
    return verdicts;
  Judge judge = {release, stacks, carries_blocks,
                 .other_instruction = describe_other_instruction(arena, release)};
  if (has_with_block(code))
    judge.enters_known = managers_entered(arena, release, scope, stacks);
  if (release->resumes_after_comprehension)
    judge.comprehension_ends = comprehension_ends(arena, code);
  if (!arena_ok(arena))
    return NULL;
  judge_instructions(&judge, verdicts);
  return verdicts;
}
