#include "log/json.h"

#include <cJSON.h>
#include <errno.h>

cJSON *json_parse(Arena *arena, Reader text) {
  errno = 0;
  cJSON *json = cJSON_ParseWithLength((const char *)text.bytes + text.at, reader_left(&text));
  if (!json && errno == ENOMEM)
    fail(arena->error, ERROR_MEMORY, NONE, "out of memory");
  return json;
}

const cJSON *json_member(const cJSON *object, const char *key) {
  return cJSON_GetObjectItemCaseSensitive(object, key);
}

const char *json_as_text(Arena *arena, const cJSON *value) {
  return cJSON_IsString(value) ? text_copy(arena, text_of_string(value->valuestring)) : NULL;
}

int32_t json_as_count(const cJSON *value) {
  return cJSON_IsNumber(value) && value->valueint >= 0 ? value->valueint : -1;
}

const char *json_member_text(Arena *arena, const cJSON *object, const char *key) {
  return json_as_text(arena, json_member(object, key));
}

int32_t json_member_count(const cJSON *object, const char *key) {
  return json_as_count(json_member(object, key));
}
