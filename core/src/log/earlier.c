#include "log/earlier.h"

#include "log/json.h"
#include "log/log.h"
#include "log/names.h"

#include <cJSON.h>

static Place place_in(Arena *arena, const cJSON *object, const char *line_key) {
  return (Place){json_member_text(arena, object, "file"), json_member_text(arena, object, "name"),
                 json_member_count(object, line_key)};
}

static const Account *account_in(Arena *arena, const cJSON *object) {
  Account account = {.reason = json_member_text(arena, object, "reason"),
                     .explanation = json_member_text(arena, object, "explanation"),
                     .link = json_member_text(arena, object, "link")};
  const cJSON *item;
  cJSON_ArrayForEach(item, json_member(object, "hints")) {
    if (cJSON_IsString(item))
      (void)APPEND(arena, account.hints, json_as_text(arena, item));
  }
  cJSON_ArrayForEach(item, json_member(object, "stack")) {
    StackEntry entry = {place_in(arena, item, "line"), json_member_text(arena, item, "text")};
    if (entry.place.file)
      (void)APPEND(arena, account.stack, entry);
  }
  return arena_copy(arena, &account, 1, sizeof account);
}

// Reports of 1.1.0 have no fates, but say which frames were skipped.
static void add_frame(Arena *arena, const cJSON *object, Index *numbers, Run *run) {
  Frame frame = {NO_ID, -1, .function = place_in(arena, object, "firstLine"), .last_break = NONE};
  const char *fate = json_member_text(arena, object, "fate");
  frame.source_name = name_in_source(arena, frame.function.name);
  frame.cause = json_member_text(arena, object, fate ? "cause" : "skipped");
  frame.fate = frame.cause && !fate ? FATE_SKIPPED : FATE_UNKNOWN;
  for (Fate each = FATE_UNKNOWN; each <= FATE_STOPPED; each++)
    frame.fate = strings_equal(fate, fate_word(each)) ? each : frame.fate;
  const char *function = json_member_text(arena, object, "function");
  uint32_t *number = function ? index_entry(arena, numbers, "%s", function) : NULL;
  if (APPEND(arena, run->frames, frame) && number)
    *number = run->frames.count - 1;
}

static void add_break(Arena *arena, const cJSON *object, Index *numbers, Run *run) {
  const Account *account = account_in(arena, object);
  const char *effect = json_member_text(arena, object, "effect");
  const char *function = json_member_text(arena, object, "function");
  const uint32_t *frame = function ? index_entry(arena, numbers, "%s", function) : NULL;
  if (!account)
    return;
  GraphBreak one = {account, place_in(arena, object, "line"), frame ? *frame : NONE,
                    json_member_count(object, "rank")};
  if (account->stack.count)
    one.place.name = account->stack.items[account->stack.count - 1].place.name;
  for (Effect each = EFFECT_RESUMED; each <= EFFECT_STOPPED; each++)
    one.effect = strings_equal(effect, effect_word(each)) ? each : one.effect;
  if (!APPEND(arena, run->breaks, one) || one.frame == NONE)
    return;
  Frame *broken = &run->frames.items[one.frame];
  broken->last_break = run->breaks.count - 1;
  if (!broken->cause && strings_equal(json_member_text(arena, object, "outcome"), "skipped")) {
    broken->fate = FATE_SKIPPED;
    broken->cause = or_empty(account->reason);
  }
}

// A report that has been trimmed to its sites will do.
static bool read_report(Arena *arena, const cJSON *report, Run *run) {
  const cJSON *breaks = json_member(report, "breaks"), *item;
  if (!cJSON_IsArray(breaks))
    breaks = json_member(report, "sites");
  if (!cJSON_IsArray(breaks))
    return fail(arena->error, ERROR_INPUT, NONE, "this JSON is not a report of `breaks`");
  Index numbers = {0};
  cJSON_ArrayForEach(item, json_member(report, "frames")) {
    add_frame(arena, item, &numbers, run);
  }
  cJSON_ArrayForEach(item, breaks) {
    add_break(arena, item, &numbers, run);
  }
  return arena_ok(arena);
}

bool earlier_read(Arena *arena, Reader text, Run *run) {
  *run = (Run){0};
  Reader start = text;
  if (peek_byte(&start) == '\f')
    read_line(&start);
  while (reader_left(&start) && peek_byte(&start) <= ' ')
    start.at++;
  if (!reader_left(&start)) // as a run without breaks leaves it
    return true;
  cJSON *report = peek_byte(&start) == '{' ? json_parse(arena, start) : NULL;
  if (report) {
    read_report(arena, report, run);
    cJSON_Delete(report);
    return arena_ok(arena);
  }
  Log log;
  if (!arena_ok(arena) || !log_read(arena, text.bytes, text.size, NULL, &log))
    return false;
  *run = log.run;
  return true;
}
