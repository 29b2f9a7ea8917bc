// A cJSON tree whose nodes live in an arena. Each function adds to `parent`, under `key` unless
// that is NULL. After a failure they do nothing, and the arena's error says why.
#pragma once

#include "base/buffer.h"

typedef struct {
  Arena *arena;
  struct cJSON *node;
} Json;

// The parent of a tree's root.
static inline Json json_start(Arena *arena) {
  return (Json){arena, NULL};
}

Json json_object(Json parent, const char *key);
Json json_array(Json parent, const char *key);
// These do not copy `text`. NULL gives null.
void json_string(Json parent, const char *key, const char *text);
// For text of several lines, which must be valid UTF-8 already.
void json_lines(Json parent, const char *key, const char *text);
void json_number(Json parent, const char *key, int64_t number);
// null for NONE or -1.
void json_index(Json parent, const char *key, uint32_t index);
void json_bool(Json parent, const char *key, bool truth);
void json_hex(Json parent, const char *key, const uint8_t *bytes, size_t size);

void json_print(Json root, Buffer *buffer);
// Adds another tree as finished text, so that its nodes can be freed. Gives the text's size.
size_t json_adopt(Json parent, Json root);
