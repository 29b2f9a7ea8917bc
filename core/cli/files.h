// Each prints what went wrong and gives false.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// All zero is empty. The caller frees `bytes`, which have a NUL after them.
typedef struct {
  uint8_t *bytes;
  size_t size;
} Contents;

// Adds to `contents`. "-" is standard input. It stops a byte past the core's limit, which the core
// then names.
bool file_read(const char *path, Contents *contents);
// The same for logs, and folders of them. Where there are several, a line of a form feed and its
// name goes before each.
bool logs_read(char *const *paths, size_t count, Contents *contents);
// "-" is standard output. A file is replaced whole or not at all.
bool file_write(const char *path, const uint8_t *bytes, size_t size);
