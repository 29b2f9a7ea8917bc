#include "log/run.h"

#include "log/names.h"

const char *fate_word(Fate fate) {
  static const char *const WORDS[] = {
      [FATE_UNKNOWN] = "unknown", [FATE_COMPILED] = "compiled", [FATE_SKIPPED] = "skipped",
      [FATE_LIMIT] = "limit",     [FATE_FAILED] = "failed",     [FATE_STOPPED] = "stopped"};
  return WORDS[fate];
}

const char *effect_word(Effect effect) {
  static const char *const WORDS[] = {[EFFECT_RESUMED] = "resumed",
                                      [EFFECT_REST_SKIPPED] = "rest-skipped",
                                      [EFFECT_SKIPPED] = "skipped",
                                      [EFFECT_STOPPED] = "stopped"};
  return WORDS[effect];
}

static uint32_t count_globals(const Frame *frame, const char *start) {
  const Object *names = frame->modified ? frame->modified->code->names : NULL;
  uint32_t count = 0;
  for (uint32_t i = 0; names && i < names->size; i++)
    count += string_starts(object_text(names->items[i]), start);
  return count;
}

bool frame_calls_graph(const Frame *frame) {
  return count_globals(frame, GRAPH_PREFIX) > 0;
}

uint32_t frame_resume_count(const Frame *frame) {
  const Object *constants = frame->modified ? frame->modified->code->constants : NULL;
  uint32_t count = count_globals(frame, RESUME_GLOBAL_PREFIX);
  for (uint32_t i = 0; constants && i < constants->size; i++)
    count += constant_is_resume(constants->items[i]);
  return count;
}

// A stack may hold the function several times, as when one module's `forward` calls another's.
// The frame's own call is the nearest after its first line.
int32_t frame_break_line(Arena *arena, const Frame *frame, const GraphBreak *graph_break) {
  const Account *account = graph_break->account;
  const Place *function = &frame->function;
  int32_t nearest = -1;
  for (uint32_t i = 0; i < account->stack.count; i++) {
    const Place *call = &account->stack.items[i].place;
    if (strings_equal(call->file, function->file) && (nearest < 0 || call->line < nearest) &&
        call->line >= function->line &&
        strings_equal(name_in_source(arena, call->name), frame->source_name))
      nearest = call->line;
  }
  if (!account->stack.count && strings_equal(graph_break->place.file, function->file))
    return graph_break->place.line;
  return nearest;
}
