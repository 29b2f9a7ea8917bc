#include "log/names.h"

static const char RESUME_START[] = RESUME_PREFIX;
static const char OLD_RESUME_START[] = "<resume in "; // up to 2.1

bool name_is_resume(const char *name) {
  return name && (string_starts(name, RESUME_START) || string_starts(name, OLD_RESUME_START));
}

bool constant_is_resume(const Object *constant) {
  static const char CODE[] = "<code object ";
  if (constant->kind == OBJECT_CODE)
    return name_is_resume(object_text(constant->code->header.name));
  return constant->kind == OBJECT_PRINTED && string_starts(object_text(constant), CODE) &&
         name_is_resume(object_text(constant) + strlen(CODE));
}

const char *name_in_source(Arena *arena, const char *name) {
  if (!name_is_resume(name))
    return name;
  Reader base = text_of_string(name);
  if (string_starts(name, OLD_RESUME_START)) {
    base.at = strlen(OLD_RESUME_START);
    base.size -= name[base.size - 1] == '>';
    return text_copy(arena, base);
  }
  base.at = strlen(RESUME_START);
  for (Reader rest = base; scan_past(&rest, "_at_");)
    base.size = rest.at - strlen("_at_");
  return text_copy(arena, base);
}

bool name_scan_function(Arena *arena, Reader text, const char *separator, const char *before_line,
                        Place *function) {
  Reader rest = text;
  scan_text(&rest, OLD_RESUME_START);
  if (!scan_past(&rest, separator))
    return false;
  text.size = rest.at - strlen(separator);
  Place found = {.name = text_copy(arena, text)};
  if (!text_scan_place(arena, rest, before_line, &found))
    return false;
  *function = found;
  return true;
}

bool file_is_library(const char *file) {
  static const char *const PARTS[] = {"site-packages", "dist-packages",  "/lib/python3",
                                      "\\Lib\\",       "/torch/_",       "/torch/nn/",
                                      "<frozen ",      "<eval_with_key>"};
  for (size_t i = 0; i < LENGTH(PARTS); i++)
    if (strstr(file, PARTS[i]))
      return true;
  return false;
}

const char *file_base_name(const char *file) {
  const char *base = file;
  for (; *file; file++)
    if (*file == '/' || *file == '\\')
      base = file + 1;
  return base;
}
