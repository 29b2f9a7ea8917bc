#include "report/split_json.h"

#include "base/utf8.h"

void points_report(const Points *points, Json list) {
  for (uint32_t i = 0; i < points->count; i++) {
    const Point *point = &points->items[i];
    Json row = json_object(list, NULL);
    json_number(row, "offset", point->offset);
    json_index(row, "line", (uint32_t)point->line);
    json_bool(row, "splittable", !point->refusal);
    if (point->refusal)
      json_string(row, "reason", point->refusal);
    if (point->is_marker)
      json_bool(row, "marker", true);
    if (point->dynamo_refusal && !point->refusal)
      json_string(row, "dynamo", point->dynamo_refusal);
  }
}

void points_print(Arena *arena, const Points *points, Buffer *text) {
  for (uint32_t i = 0; i < points->count; i++) {
    const Point *point = &points->items[i];
    const char *verdict = printable(arena, point->refusal ? point->refusal : "splittable");
    put_format(text, point->line < 0 ? "offset %u, no line" : "offset %u, line %d", point->offset,
               point->line);
    put_format(text, ": %s", verdict ? verdict : "");
    if (point->dynamo_refusal && !point->refusal)
      put_format(text, " (%s)", point->dynamo_refusal);
    put_byte(text, '\n');
  }
}

static void report_crossings(const Piece *piece, Json list) {
  static const char *const WAYS[] = {"argument", "argument-if-bound", "closure", "state",
                                     "rebuilt"};
  for (uint32_t i = 0; i < piece->crossings.count; i++) {
    const Crossing *crossing = &piece->crossings.items[i];
    Json row = json_object(list, NULL);
    json_string(row, "what", crossing->what);
    json_string(row, "way", WAYS[crossing->way]);
    json_index(row, "stackIndex", crossing->stack_index);
    json_string(row, "parameter", crossing->parameter);
  }
}

void piece_report(const Piece *piece, const char *const *names, Json object) {
  static const char *const KINDS[] = {"whole", "head", "inner-head", "resume", "graph", "start"};
  json_string(object, "kind", KINDS[piece->kind]);
  Json calls = json_array(object, "handsOverTo");
  for (uint32_t i = 0; i < piece->calls.count; i++)
    json_number(calls, NULL, piece->calls.items[i]);
  if (piece->kind != PIECE_RESUME)
    return;
  Json resume = json_object(object, "resume");
  json_number(resume, "breakOffset", piece->break_offset);
  json_index(resume, "offset", piece->resume_offset);
  json_bool(resume, "jumped", piece->jumped);
  json_string(resume, "callee", piece->callee == NONE ? NULL : names[piece->callee]);
  report_crossings(piece, json_array(resume, "crossings"));
}

void piece_listing_report(const Piece *piece, const Listing *listing, const char *const *names,
                          const Functions *ids, Json object) {
  if (ids)
    json_index(object, "id", map_get(&ids->numbers, piece->object));
  piece_report(piece, names, object);
  listing_report(listing, object);
}

void hand_over_report(const Split *split, Json object) {
  if (!split->hand_over)
    return;
  Json row = json_object(object, "handOver");
  json_string(row, "way", split->hand_over);
  if (split->hand_over_reason)
    json_string(row, "reason", split->hand_over_reason);
}

Json split_report(const Split *split, const char *const *names, Json object) {
  json_string(object, "function", names[split->function]);
  Json breaks = json_array(object, "breaks");
  for (uint32_t i = 0; i < split->breaks.count; i++)
    json_number(breaks, NULL, split->breaks.items[i]);
  hand_over_report(split, object);
  return json_array(object, "pieces");
}

void refusals_report(const SplitResult *result, const char *const *names, Json list) {
  for (uint32_t i = 0; i < result->refusals.count; i++) {
    const Refusal *refusal = &result->refusals.items[i];
    Json row = json_object(list, NULL);
    json_string(row, "function", names[refusal->at.function]);
    json_number(row, "offset", refusal->at.offset);
    json_string(row, "reason", refusal->reason);
  }
}

static void report_versions(Json object) {
  for (size_t i = 0; i < VERSION_COUNT; i++) {
    const Version *version = version_at(i);
    Json row = json_object(object, version->name);
    json_bool(row, "hasExceptionTable", version->has_exception_table);
    json_bool(row, "disPrintsInclusiveEnds",
              version->has_exception_table && !version->dis_prints_labels);
    json_bool(row, "hasColumns", version->line_style != LINES_ONLY);
    json_bool(row, "dynamoSupported", version->dynamo_supported);
  }
}

static void report_prefixes(Json object) {
  json_string(object, "resume", release_or_default(NULL)->names->resume_prefix);
  json_string(object, "start", START_PREFIX);
  json_string(object, "graph", GRAPH_PREFIX);
  json_string(object, "relay", RELAY_NAME);
}

void about_report(Json object) {
  report_versions(json_object(object, "versions"));
  report_prefixes(json_object(object, "prefixes"));
  Json versions = json_array(object, "pythons");
  for (size_t i = 0; i < VERSION_COUNT; i++)
    json_string(versions, NULL, version_at(i)->name);
  Json releases = json_array(object, "releases");
  for (size_t i = 0; release_at(i); i++) {
    Json row = json_object(releases, NULL);
    json_string(row, "name", release_at(i)->name);
    json_string(row, "title", release_at(i)->title);
  }
  Json passes = json_array(object, "passes");
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    Json row = json_object(passes, NULL);
    json_string(row, "name", pass_info(pass)->name);
    json_string(row, "explanation", pass_info(pass)->explanation);
    json_bool(row, "keepsBehaviour", pass_info(pass)->keeps_behaviour);
  }
}
