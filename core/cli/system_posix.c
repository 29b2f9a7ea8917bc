#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "system.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void system_start(void) {}

char *system_real_path(const char *path) {
  return realpath(path, NULL);
}

FILE *system_create(char *name, const char *model) {
  struct stat status;
  mode_t mask = umask(0);
  umask(mask);
  mode_t mode = stat(model, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask;
  int descriptor = mkstemp(name);
  if (descriptor < 0)
    return NULL;
  FILE *file = fchmod(descriptor, mode) == 0 ? fdopen(descriptor, "wb") : NULL;
  if (!file) {
    close(descriptor);
    unlink(name);
  }
  return file;
}

bool system_replace(const char *source, const char *target) {
  return rename(source, target) == 0;
}
