#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_READ = (64 << 20) + 1 };

static bool complain(const char *verb, const char *path) {
  (void)fprintf(stderr, "opsplit: cannot %s %s: %s\n", verb, path, strerror(errno));
  return false;
}

bool file_read(const char *path, Contents *contents) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  struct stat status;
  if (!file)
    return complain("read", path);
  bool sized =
      fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && status.st_size < MOST_READ;
  size_t room = sized ? (size_t)status.st_size + 1 : MOST_READ;
  contents->bytes = malloc(room);
  contents->size = contents->bytes ? fread(contents->bytes, 1, room, file) : 0;
  bool sound = (contents->bytes && !ferror(file)) || complain("read", path);
  (void)fclose(file);
  return sound;
}

static bool write_and_close(FILE *file, const uint8_t *bytes, size_t size) {
  bool written = file && fwrite(bytes, 1, size, file) == size;
  return file && (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

static bool replace(const char *path, mode_t mode, const uint8_t *bytes, size_t size) {
  size_t room = strlen(path) + sizeof ".XXXXXX";
  char *temporary = malloc(room);
  if (!temporary)
    return false;
  (void)snprintf(temporary, room, "%s.XXXXXX", path);
  int descriptor = mkstemp(temporary);
  bool done = descriptor >= 0 && fchmod(descriptor, mode) == 0 &&
              write_and_close(fdopen(descriptor, "wb"), bytes, size) &&
              rename(temporary, path) == 0;
  int cause = errno;
  if (!done && descriptor >= 0)
    unlink(temporary);
  free(temporary);
  errno = cause;
  return done;
}

bool file_write(const char *path, const uint8_t *bytes, size_t size) {
  struct stat status;
  if (strcmp(path, "-") == 0)
    return write_and_close(stdout, bytes, size) || complain("write", "the output");
  bool exists = stat(path, &status) == 0;
  if (exists && !S_ISREG(status.st_mode))
    return write_and_close(fopen(path, "wb"), bytes, size) || complain("write", path);
  mode_t mask = umask(0);
  umask(mask);
  char *real = exists ? realpath(path, NULL) : NULL;
  bool done =
      replace(real ? real : path, exists ? status.st_mode & 0777 : 0666 & ~mask, bytes, size) ||
      complain("write", path);
  free(real);
  return done;
}
