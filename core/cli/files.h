// Both print what went wrong and give false.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint8_t *bytes; // the caller frees them
  size_t size;
} Contents;

// "-" is standard input. It stops a byte past the core's limit, which the core then names.
bool file_read(const char *path, Contents *contents);
// "-" is standard output. A file is replaced whole or not at all.
bool file_write(const char *path, const uint8_t *bytes, size_t size);
