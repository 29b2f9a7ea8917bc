#include "report/json.h"

#include "base/utf8.h"

#include <cJSON.h>

static Json add(Json parent, const char *key, int type, const char *text) {
  cJSON *node = NEW(parent.arena, cJSON, 1);
  if (node) {
    node->type = type;
    node->string = (char *)key;
    node->valuestring = (char *)text;
    cJSON_AddItemToArray(parent.node, node);
  }
  return (Json){parent.arena, node};
}

Json json_object(Json parent, const char *key) {
  return add(parent, key, cJSON_Object, NULL);
}

Json json_array(Json parent, const char *key) {
  return add(parent, key, cJSON_Array, NULL);
}

void json_string(Json parent, const char *key, const char *text) {
  add(parent, key, text ? cJSON_String : cJSON_NULL, printable(parent.arena, text));
}

void json_lines(Json parent, const char *key, const char *text) {
  add(parent, key, text ? cJSON_String : cJSON_NULL, text);
}

// cJSON's own numbers are doubles, which it prints and parses back: most of a report's time.
void json_number(Json parent, const char *key, int64_t number) {
  char digits[24] = {0};
  char *first = &digits[sizeof digits - 1];
  uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
  do
    *--first = (char)('0' + rest % 10);
  while (rest /= 10);
  if (number < 0)
    *--first = '-';
  add(parent, key, cJSON_Raw,
      arena_copy(parent.arena, first, (size_t)(digits + sizeof digits - first), 1));
}

void json_index(Json parent, const char *key, uint32_t index) {
  if (index == NONE)
    json_string(parent, key, NULL);
  else
    json_number(parent, key, index);
}

void json_bool(Json parent, const char *key, bool truth) {
  add(parent, key, truth ? cJSON_True : cJSON_False, NULL);
}

void json_hex(Json parent, const char *key, const uint8_t *bytes, size_t size) {
  char *text = NEW(parent.arena, char, 2 * size + 1);
  for (size_t i = 0; text && i < 2 * size; i++)
    text[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
  add(parent, key, cJSON_String, text);
}

void json_print(Json root, Buffer *buffer) {
  char *text = arena_ok(root.arena) ? cJSON_PrintUnformatted(root.node) : NULL;
  if (text)
    put_text(buffer, text);
  else
    fail(root.arena->error, ERROR_MEMORY, NONE, "out of memory");
  cJSON_free(text);
}

size_t json_adopt(Json parent, Json root) {
  Buffer buffer = {.error = parent.arena->error};
  json_print(root, &buffer);
  size_t size = buffer.size;
  add(parent, NULL, cJSON_Raw, buffer_finish(&buffer, parent.arena));
  return size;
}
