// What the command does differently on each system.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Makes the standard streams pass bytes unchanged.
void system_start(void);
// Where a file that replaces `path` must go: the target of a link. The caller frees it.
char *system_real_path(const char *path);
// Creates a file from a name that ends in XXXXXX, with the permissions of `model` if that exists.
FILE *system_create(char *name, const char *model);
bool system_replace(const char *source, const char *target);
