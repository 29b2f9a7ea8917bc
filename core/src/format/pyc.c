#include "format/pyc.h"

#include "base/utf8.h"
#include "format/marshal.h"

enum { HEADER_SIZE = 16 };

bool input_within_limit(Arena *arena, size_t size, const char *what) {
  return size <= MAX_INPUT_SIZE ||
         fail(arena->error, ERROR_LIMIT, NONE, "the %s is past the limit of 64 MB", what);
}

// The minor version of Python 3 that a magic number belongs to, or -1.
static int minor_of_magic(unsigned magic) {
  static const uint16_t FIRST[] = {3000, 3140, 3160, 3190, 3250, 3320,
                                   3360, 3390, 3400, 3420, 3430};
  if (magic >= 3450 && magic < 5000)
    return (int)(magic - 2900) / 50;
  int minor = -1;
  for (size_t i = 0; magic < 3450 && i < LENGTH(FIRST); i++)
    minor += magic >= FIRST[i];
  return minor;
}

static bool reject_version(Arena *arena, unsigned magic) {
  int minor = minor_of_magic(magic);
  const char *name = minor >= 0                         ? arena_printf(arena, "Python 3.%d", minor)
                     : magic >= 62171 && magic <= 62211 ? "Python 2.7"
                     : magic >= 50823 && magic < 62171  ? "Python 2"
                                                        : "an unknown Python";
  const Version *oldest = version_at(0);
  const Version *newest = version_at(VERSION_COUNT - 1);
  return name && fail(arena->error, ERROR_INPUT, 0,
                      "this .pyc is from %s%s (magic number %u); opsplit reads Python %s to %s",
                      minor >= oldest->minor && minor <= newest->minor ? "a pre-release of " : "",
                      name, magic, oldest->name, newest->name);
}

static bool has_magic_at(const uint8_t *bytes, size_t size, size_t at) {
  return at + 2 <= size && version_of_magic((uint16_t)(bytes[at] | bytes[at + 1] << 8));
}

// The \r\n after the magic number is there to show this. Magic numbers end in 0x0d or 0x0e.
static bool was_saved_as_text(const uint8_t *bytes, size_t size) {
  Reader reader = {.bytes = bytes, .size = size};
  if (read_character(&reader) == 0xfeff)
    read_character(&reader);
  uint32_t second = read_character(&reader);
  uint32_t third = read_character(&reader);
  bool line_ends = (second == '\r' || second == '\n' || second == 0x0e) &&
                   (third == '\r' || third == '\n') && memchr(bytes, 0, size < 16 ? size : 16);
  bool utf16 = size >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe && size >= 8 && bytes[6] == '\r';
  return has_magic_at(bytes, size, 0) || line_ends || utf16;
}

static bool reject_as_text(Arena *arena) {
  arena->error->kind = ERROR_NONE;
  return fail(arena->error, ERROR_INPUT, 0,
              "this .pyc was mangled by being saved as text (its line ends or its encoding were "
              "changed); copy it again as binary");
}

static bool read_magic(Arena *arena, Reader *reader, Module *module) {
  uint32_t word = read_word(reader);
  if (reader->overrun)
    return fail(arena->error, ERROR_INPUT, 0, "the file is cut short: it has %zu bytes, no header",
                reader->size);
  module->version = version_of_magic((uint16_t)word);
  if (word >> 16 == ('\n' << 8 | '\r'))
    return module->version || reject_version(arena, word & 0xffff);
  if (was_saved_as_text(reader->bytes, reader->size))
    return reject_as_text(arena);
  return fail(arena->error, ERROR_INPUT, 0,
              "this is not a .pyc file: it has no magic number. To see Python source, use "
              "`python -m opsplit FILE`, or compile it with `python -m py_compile FILE`. "
              "A log needs --log");
}

// Marshal's type bytes with their high bit set are no UTF-8, until an editor has made them so.
static bool was_recoded(const uint8_t *bytes, size_t size) {
  return !is_ascii(bytes + HEADER_SIZE, size - HEADER_SIZE) && is_utf8(bytes, size);
}

static bool has_known_flags(const uint8_t *flags) {
  return flags[0] <= 3 && !flags[1] && !flags[2] && !flags[3];
}

bool pyc_read(Arena *arena, const uint8_t *bytes, size_t size, Module *module) {
  Reader reader = {.bytes = bytes, .size = size};
  *module = (Module){.size = size};
  if (!input_within_limit(arena, size, ".pyc") || !read_magic(arena, &reader, module))
    return false;
  const uint8_t *header = read_bytes(&reader, sizeof module->header);
  if (!header)
    return fail(arena->error, ERROR_INPUT, (uint32_t)size,
                "the file is cut short: it ends after %zu bytes, inside its header", size);
  memcpy(module->header, header, sizeof module->header);
  module->root = marshal_read(arena, module->version, &reader);
  if (module->root && module->root->kind != OBJECT_CODE)
    fail(arena->error, ERROR_INPUT, HEADER_SIZE, "the file is damaged: it holds no code object");
  if (!has_known_flags(header))
    fail(arena->error, ERROR_INPUT, 4, "the file is damaged: its header has unknown flags");
  if (arena->error->kind == ERROR_INPUT && was_recoded(bytes, size))
    return reject_as_text(arena);
  return arena_ok(arena);
}

// ---- Without a header to trust ----

// Where the code starts: after a header of today's size, of an older one, or none. Otherwise NONE.
static uint32_t find_code(const uint8_t *bytes, size_t size) {
  static const uint32_t STARTS[] = {0, HEADER_SIZE, 12, 8, 4};
  for (size_t i = 0; i < LENGTH(STARTS); i++) {
    const uint8_t *at = bytes + STARTS[i];
    // The type byte is followed by two counts of arguments, whose high bytes are zero.
    if (STARTS[i] + 9 <= size && (at[0] & ~MARSHAL_NUMBERED) == 'c' && !at[3] && !at[4] && !at[7] &&
        !at[8])
      return STARTS[i];
  }
  return NONE;
}

bool pyc_has_magic(const uint8_t *bytes, size_t size) {
  return size >= 4 && bytes[2] == '\r' && bytes[3] == '\n';
}

const Version *pyc_version(const uint8_t *bytes, size_t size) {
  bool is_whole = pyc_has_magic(bytes, size) && size > HEADER_SIZE && has_known_flags(bytes + 4) &&
                  (bytes[HEADER_SIZE] & ~MARSHAL_NUMBERED) == 'c';
  return is_whole ? version_of_magic((uint16_t)(bytes[0] | bytes[1] << 8)) : NULL;
}

const char *pyc_header_fault(Arena *arena, const uint8_t *bytes, size_t size) {
  uint32_t start = find_code(bytes, size);
  const Version *claimed = pyc_version(bytes, size);
  if (start == NONE)
    return NULL;
  if (start == 0)
    return "this is marshalled code with no .pyc header";
  if (claimed)
    return arena_printf(arena, "this .pyc has a wrong header, that of Python %s", claimed->name);
  return bytes[0] || bytes[1] ? "this .pyc has a wrong header" : "this .pyc has a zeroed header";
}

bool pyc_read_as(Arena *arena, const uint8_t *bytes, size_t size, const Version *version,
                 Module *module) {
  uint32_t start = find_code(bytes, size);
  if (start == NONE || size > MAX_INPUT_SIZE)
    return pyc_read(arena, bytes, size, module);
  Reader reader = {.bytes = bytes, .size = size};
  read_bytes(&reader, start);
  *module = (Module){version, .root = marshal_read(arena, version, &reader), .size = size};
  return arena_ok(arena);
}

bool pyc_write(Arena *arena, const Module *module, Buffer *buffer) {
  if (!module->root)
    return false;
  put_word(buffer, module->version->magic | (uint32_t)'\r' << 16 | (uint32_t)'\n' << 24);
  put_bytes(buffer, module->header, sizeof module->header);
  return marshal_write(arena, module->version, module->root, buffer);
}

bool output_within_limit(Arena *arena, const Module *module, size_t size) {
  return size <= output_limit(module) ||
         fail(arena->error, ERROR_LIMIT, NONE,
              "the output is past the limit of 4 MB plus 250 times the input, or 1 GB");
}
