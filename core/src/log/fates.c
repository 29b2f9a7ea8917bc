// Says what became of each frame, and so what each break cost. Dynamo says little of a frame that
// it skips, so some fates follow from what a log lacks; but never from its being cut short.
#include "log/run.h"

#include "code/decode.h"
#include "log/breaking.h"

static const GraphBreak *last_break_of(const Run *run, const Frame *frame) {
  return frame->last_break == NONE ? NULL : &run->breaks.items[frame->last_break];
}

// ---- Loops ----

static bool fills_comprehension(Op op) {
  return op == OP_LIST_APPEND || op == OP_SET_ADD || op == OP_MAP_ADD;
}

// Dynamo's own test is for a jump back to before the break, ahead of the next return. Here it must
// hold for each instruction of the line that can have broken.
static bool is_line_in_loop(const Code *code, int32_t line) {
  bool has_line = false;
  uint32_t earliest_target = NONE;
  for (uint32_t i = code->instrs.count, start = code_resume_point(code); i-- > start;) {
    const OpInfo *info = code_info(code, i);
    if (code_at(code, i)->position.line == line && (info->is_call || op_tests_truth(info))) {
      if (earliest_target >= i)
        return false;
      has_line = true;
    }
    bool is_statement_loop = op_jumps(info) && i && !fills_comprehension(code_op(code, i - 1));
    if (info->flow == FLOW_RETURN)
      earliest_target = NONE;
    else if (is_statement_loop && code_at(code, i)->target < earliest_target)
      earliest_target = code_at(code, i)->target;
  }
  return has_line;
}

// Up to 2.10, Dynamo gives up on a break in a loop without a word, and without a second attempt.
static bool fell_silent(const Frame *frame, const GraphBreak *last) {
  return last && !frame->told.attempt && !frame->told.is_broken_off &&
         !frame_had(frame, EVENT_GRAPH) && !frame_had(frame, EVENT_NEW_CODE) &&
         !last->account->skips_frame && !last->account->skips_rest && !last->account->is_warning;
}

static bool broke_in_loop(Arena *arena, const Version *version, const Frame *frame,
                          const GraphBreak *last) {
  if (!fell_silent(frame, last) || !frame->original)
    return false;
  Arena scratch = arena_scratch(arena);
  int32_t line = frame_break_line(&scratch, frame, last);
  const Code *code =
      line < 0 ? NULL : decode(&scratch, version, frame->original->code, &(Faults){0});
  bool is_in_loop = code && is_line_in_loop(code, line);
  arena_free(&scratch);
  return is_in_loop;
}

// ---- Fates ----

static Fate fate_when_broken_off(const Frame *frame, const GraphBreak *last) {
  const Account *account = last ? last->account : &(Account){0};
  const char *outermost = account->later_reason ? account->later_reason : account->reason;
  // Where breaks are errors, Dynamo raises the break itself and never this.
  if (text_mentions(text_of_string(outermost), "Graph break under GenericContext"))
    return FATE_SKIPPED;
  if (frame->told.tells_every_skip)
    return FATE_STOPPED;
  return frame->told.is_passed ? FATE_SKIPPED : FATE_UNKNOWN;
}

static Fate fate_of(const Frame *frame, const GraphBreak *last) {
  const Told *told = &frame->told;
  if (told->fate)
    return told->fate;
  if (last && last->account->skips_frame)
    return FATE_SKIPPED;
  if (told->is_broken_off)
    return fate_when_broken_off(frame, last);
  if (frame_had(frame, EVENT_NEW_CODE) || frame_had(frame, EVENT_GUARDS))
    return FATE_COMPILED;
  // A backend that fails on a graph is heard of, unless the program catches its error.
  if (frame_had(frame, EVENT_GRAPH))
    return told->is_passed && !told->is_listed ? FATE_COMPILED : FATE_UNKNOWN;
  return told->is_listed && told->is_passed ? FATE_SKIPPED : FATE_UNKNOWN;
}

static const char *cause_of(const Frame *frame, const GraphBreak *last) {
  bool is_by_break =
      frame->fate == FATE_SKIPPED || frame->fate == FATE_STOPPED || frame->told.is_broken_off;
  if (!last || !is_by_break)
    return frame->cause;
  if (last->account->later_reason)
    return last->account->later_reason;
  if (frame->fate == FATE_SKIPPED && fell_silent(frame, last))
    return "graph break in loop";
  bool has_reason = last->account->reason && !last->account->is_reason_vague;
  return has_reason ? last->account->reason : "a graph break that it cannot resume from";
}

static Effect effect_of(const Account *account, const Frame *frame) {
  Fate fate = frame ? frame->fate : FATE_UNKNOWN;
  if (fate == FATE_STOPPED)
    return EFFECT_STOPPED;
  if (fate == FATE_SKIPPED || account->skips_frame)
    return EFFECT_SKIPPED;
  if (account->skips_rest && (fate == FATE_COMPILED || fate == FATE_UNKNOWN))
    return EFFECT_REST_SKIPPED;
  return fate == FATE_COMPILED ? EFFECT_RESUMED : EFFECT_UNKNOWN;
}

void run_settle_fates(Arena *arena, const Version *version, Run *run) {
  for (uint32_t i = 0; i < run->frames.count && arena_ok(arena); i++) {
    Frame *frame = &run->frames.items[i];
    const GraphBreak *last = last_break_of(run, frame);
    frame->fate = fate_of(frame, last);
    if (frame->fate == FATE_UNKNOWN && broke_in_loop(arena, version, frame, last))
      frame->fate = FATE_SKIPPED;
    frame->cause = cause_of(frame, last);
  }
  for (uint32_t i = 0; i < run->breaks.count; i++) {
    GraphBreak *one = &run->breaks.items[i];
    one->effect =
        effect_of(one->account, one->frame == NONE ? NULL : &run->frames.items[one->frame]);
  }
}
