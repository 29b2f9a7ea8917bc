#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)
#include "files.h"

#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_READ = (64 << 20) + 1 };

static bool complain(const char *verb, const char *path) {
  (void)fprintf(stderr, "opsplit: cannot %s %s: %s\n", verb, path, strerror(errno));
  return false;
}

// The caller frees it. NULL if memory has run out.
static char *joined(const char *first, const char *between, const char *last) {
  size_t room = strlen(first) + strlen(between) + strlen(last) + 1;
  char *text = malloc(room);
  if (text)
    (void)snprintf(text, room, "%s%s%s", first, between, last);
  return text;
}

// ---- Reading ----

static bool make_room(Contents *contents, size_t more) {
  uint8_t *bytes = realloc(contents->bytes, contents->size + more + 1);
  if (bytes)
    contents->bytes = bytes;
  return bytes;
}

bool file_read(const char *path, Contents *contents) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  struct stat status;
  if (!file)
    return complain("read", path);
  size_t room = contents->size < MOST_READ ? MOST_READ - contents->size : 0;
  if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size < room)
    room = (size_t)status.st_size + 1;
  bool is_read = make_room(contents, room);
  if (is_read) {
    contents->size += fread(contents->bytes + contents->size, 1, room, file);
    contents->bytes[contents->size] = 0;
  }
  is_read = (is_read && !ferror(file)) || complain("read", path);
  (void)fclose(file);
  return is_read;
}

static bool read_under_name(const char *path, Contents *contents) {
  size_t most = strlen("\n\f\n") + strlen(path);
  if (!make_room(contents, most))
    return complain("read", path);
  contents->size += (size_t)snprintf((char *)contents->bytes + contents->size, most + 1, "%s\f%s\n",
                                     contents->size ? "\n" : "", path);
  return file_read(path, contents);
}

static bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

typedef struct {
  char **items;
  size_t count;
} Paths;

// Its files, but for hidden ones.
static bool list_folder(const char *path, Paths *paths) {
  DIR *folder = opendir(path);
  bool is_listed = folder != NULL;
  for (const struct dirent *entry; is_listed && (entry = readdir(folder));) {
    char **items = realloc((void *)paths->items, (paths->count + 1) * sizeof *items);
    char *file = joined(path, "/", entry->d_name);
    if (items)
      paths->items = items;
    is_listed = items && file;
    if (is_listed && entry->d_name[0] != '.' && !is_folder(file))
      items[paths->count++] = file;
    else
      free(file);
  }
  is_listed = is_listed || complain("read", path);
  if (folder)
    closedir(folder);
  return is_listed;
}

static int compare_paths(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool read_folder(const char *path, Contents *contents) {
  Paths paths = {0};
  bool is_read = list_folder(path, &paths);
  if (is_read && !paths.count) {
    (void)fprintf(stderr, "opsplit: the folder %s holds no file\n", path);
    is_read = false;
  }
  if (is_read)
    qsort((void *)paths.items, paths.count, sizeof *paths.items, compare_paths);
  for (size_t i = 0; i < paths.count; i++) {
    is_read = is_read && read_under_name(paths.items[i], contents);
    free(paths.items[i]);
  }
  free((void *)paths.items);
  return is_read;
}

bool logs_read(char *const *paths, size_t count, Contents *contents) {
  if (count == 1 && !is_folder(paths[0]))
    return file_read(paths[0], contents);
  for (size_t i = 0; i < count; i++)
    if (is_folder(paths[i]) ? !read_folder(paths[i], contents)
                            : !read_under_name(paths[i], contents))
      return false;
  return true;
}

// ---- Writing ----

static bool write_and_close(FILE *file, const uint8_t *bytes, size_t size) {
  bool written = file && fwrite(bytes, 1, size, file) == size;
  return file && (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

static bool replace(const char *path, const uint8_t *bytes, size_t size) {
  char *temporary = joined(path, ".", "XXXXXX");
  FILE *file = temporary ? system_create(temporary, path) : NULL;
  bool is_created = file != NULL;
  bool done = write_and_close(file, bytes, size) && system_replace(temporary, path);
  int cause = errno;
  if (!done && is_created)
    (void)remove(temporary);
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
  char *real = exists ? system_real_path(path) : NULL;
  bool done = replace(real ? real : path, bytes, size) || complain("write", path);
  free(real);
  return done;
}
