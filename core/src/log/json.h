// Reading JSON, by cJSON: the records of a trace, and the report of an earlier run.
#pragma once

#include "log/lines.h"

struct cJSON;

// To be freed with cJSON_Delete. NULL if the text does not start with JSON, or on failure.
struct cJSON *json_parse(Arena *arena, Reader text);
// These take NULL, and give it for what is not there.
const struct cJSON *json_member(const struct cJSON *object, const char *key);
// A copy of the member, if it is a string.
const char *json_member_text(Arena *arena, const struct cJSON *object, const char *key);
// -1 if the member is anything but a count.
int32_t json_member_count(const struct cJSON *object, const char *key);
// The same of a value itself.
const char *json_as_text(Arena *arena, const struct cJSON *value);
int32_t json_as_count(const struct cJSON *value);
