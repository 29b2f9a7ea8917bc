#include "log/events.h"

// Any other is a failure.
static const struct {
  const char *start;
  Fate fate;
} EXCEPTIONS[] = {
    {"Unsupported", FATE_STOPPED},
    {"UserError", FATE_STOPPED},
    {"ArgsMismatchError", FATE_STOPPED},
    {"AttributeMutationError", FATE_STOPPED},
    {"SideEffectsError", FATE_STOPPED},
    {"RecompileLimitExceeded", FATE_LIMIT},
    {"FailOnRecompileLimitHit", FATE_LIMIT},
    {"CacheLimitExceeded", FATE_LIMIT},
    {"FailOnCacheLimitHit", FATE_LIMIT},
    {"Observed", FATE_UNKNOWN},
    {"SkipFrame", FATE_UNKNOWN},
    {"StepUnsupported", FATE_UNKNOWN},
};

// Some releases raise the limit as a plain Unsupported.
static const char *const LIMIT_WORDS[] = {"recompile limit exceeded", "cache limit exceeded",
                                          "_limit reached"};

Fate fate_of_exception(const char *type, Reader message) {
  for (size_t i = 0; i < LENGTH(LIMIT_WORDS); i++)
    if (text_mentions(message, LIMIT_WORDS[i]))
      return FATE_LIMIT;
  for (size_t i = 0; i < LENGTH(EXCEPTIONS); i++)
    if (string_starts(type, EXCEPTIONS[i].start))
      return EXCEPTIONS[i].fate;
  return strstr(type, "RestartAnalysis") ? FATE_UNKNOWN : FATE_FAILED;
}

Event *event_add(Arena *arena, Events *events, EventKind kind, const Record *record) {
  Event event = {kind, record->stream, record->id, record->attempt, {.line = -1}, NONE};
  if (kind == EVENT_BREAK || kind == EVENT_VERDICT || kind == EVENT_ERROR) {
    event.account = NEW(arena, Account, 1);
    if (!event.account)
      return NULL;
    event.account->place.line = -1;
  }
  return APPEND(arena, *events, event) ? &events->items[events->count - 1] : NULL;
}
