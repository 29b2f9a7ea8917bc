// Arguments and paths are UTF-8 here too, because windows.manifest asks for that.
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

void system_start(void) {
  (void)_setmode(_fileno(stdin), _O_BINARY);
  (void)_setmode(_fileno(stdout), _O_BINARY);
  (void)_setmode(_fileno(stderr), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

char *system_real_path(const char *path) {
  return _fullpath(NULL, path, 0);
}

// A new file takes its permissions from its folder.
FILE *system_create(char *name, const char *model) {
  (void)model;
  return _mktemp_s(name, strlen(name) + 1) == 0 ? fopen(name, "wb") : NULL;
}

bool system_replace(const char *source, const char *target) {
  if (MoveFileExA(source, target, MOVEFILE_REPLACE_EXISTING))
    return true;
  errno = EACCES;
  return false;
}
