#include "log/lines.h"

#include "base/utf8.h"

enum { ESCAPE = 0x1b, MAX_TEXT = 2000, MAX_PROBLEMS = 100 };

// ---- Lines ----

// Tests eight bytes at once, as most of a large log's bytes are looked at only here.
static bool has_rare_byte(const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return ((word - 0x2020202020202020U) | word) & 0x8080808080808080U;
}

// A log that was copied from a terminal or a web page has colour codes or no-break spaces. Neither
// can be part of a listing, as dis escapes them.
static Reader without_decoration(Arena *arena, Reader line) {
  uint8_t *plain = NEW(arena, uint8_t, line.size);
  size_t size = 0;
  while (plain && reader_left(&line)) {
    uint8_t byte = read_byte(&line);
    if (byte == ESCAPE && peek_byte(&line) == '[') {
      for (line.at++; is_digit(peek_byte(&line)) || peek_byte(&line) == ';';)
        line.at++;
      line.at += reader_left(&line) > 0;
    } else {
      bool is_space = byte == 0xc2 && peek_byte(&line) == 0xa0;
      line.at += is_space;
      plain[size++] = is_space ? ' ' : byte;
    }
  }
  return (Reader){.bytes = plain ? plain : line.bytes, .size = size};
}

Reader lines_next(Arena *arena, Reader *text) {
  const uint8_t *start = text->bytes + text->at;
  size_t left = reader_left(text), size = 0;
  bool is_decorated = false;
  for (;; size++) {
    while (size + 8 <= left && !has_rare_byte(start + size))
      size += 8;
    while (size < left && start[size] >= ' ' && start[size] != 0xa0)
      size++;
    if (size == left || start[size] == '\n' || start[size] == '\r')
      break;
    is_decorated |= start[size] == ESCAPE || start[size] == 0xa0;
  }
  text->at += size;
  text->at += peek_byte(text) == '\r';
  text->at += peek_byte(text) == '\n';
  Reader line = {.bytes = start, .size = size};
  return is_decorated ? without_decoration(arena, line) : line;
}

bool line_starts_file(Reader line) {
  return line.size > 1 && line.bytes[0] == '\f';
}

static bool starts_as_utf16(Reader text) {
  const uint8_t *start = read_bytes(&text, 4);
  if (!start)
    return false;
  bool has_mark = memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0;
  bool is_little = start[0] && !start[1] && start[2] && !start[3];
  bool is_big = !start[0] && start[1] && !start[2] && start[3];
  return has_mark || is_little || is_big;
}

bool lines_check_encoding(Arena *arena, Reader text) {
  return !starts_as_utf16(text) ||
         fail(arena->error, ERROR_INPUT, NONE,
              "this text is UTF-16, as `>` writes in Windows PowerShell: save it as UTF-8");
}

void log_problem(Arena *arena, LogProblems *problems, uint32_t line, const char *cause) {
  if (problems->count < MAX_PROBLEMS)
    (void)APPEND(arena, *problems, (LogProblem){line, cause});
}

// ---- Prefixes ----

static bool is_blank(uint8_t byte) {
  return byte == ' ' || byte == '\t';
}

static void skip_while(Reader *reader, bool (*holds)(uint8_t)) {
  while (holds(peek_byte(reader)))
    reader->at++;
}

// Moves both as far as they are alike.
static void walk_alike(Reader *line, Reader *prefix) {
  skip_while(prefix, is_blank);
  if (reader_left(prefix))
    skip_while(line, is_blank);
  while (reader_left(line) && reader_left(prefix)) {
    uint8_t ours = peek_byte(line), theirs = peek_byte(prefix);
    if (is_digit(ours) && is_digit(theirs)) {
      skip_while(line, is_digit);
      skip_while(prefix, is_digit);
    } else if (is_blank(ours) && is_blank(theirs)) {
      skip_while(line, is_blank);
      skip_while(prefix, is_blank);
    } else if (ours == theirs) {
      line->at++;
      prefix->at++;
    } else {
      return;
    }
  }
}

bool line_skip_prefix(Reader *line, Reader prefix) {
  Reader ahead = *line;
  prefix = text_trimmed(prefix);
  walk_alike(&ahead, &prefix);
  if (reader_left(&prefix))
    return false;
  *line = ahead;
  return true;
}

Reader line_shared_prefix(Reader line, Reader prefix) {
  size_t start = prefix.at;
  walk_alike(&line, &prefix);
  return (Reader){prefix.bytes, prefix.at, start};
}

// ---- Pieces of a line ----

Reader text_of_string(const char *string) {
  return (Reader){.bytes = (const uint8_t *)or_empty(string), .size = strlen(or_empty(string))};
}

Reader text_trimmed(Reader text) {
  skip_while(&text, is_blank);
  while (text.size > text.at && text.bytes[text.size - 1] <= ' ')
    text.size--;
  return text;
}

bool text_mentions(Reader text, const char *words) {
  return scan_past(&text, words);
}

const char *text_copy(Arena *arena, Reader text) {
  text = text_trimmed(text);
  size_t size = reader_left(&text) < MAX_TEXT ? reader_left(&text) : MAX_TEXT;
  char *copy = NEW(arena, char, size + 1);
  return copy && size ? memcpy(copy, text.bytes + text.at, size) : copy;
}

const char *text_copy_before(Arena *arena, Reader *text, const char *mark) {
  size_t start = text->at;
  if (!scan_past(text, mark))
    return NULL;
  return text_copy(arena, (Reader){text->bytes, text->at - strlen(mark), start});
}

bool text_scan_place(Arena *arena, Reader text, const char *separator, Place *place) {
  Reader file = text;
  int64_t line = -1;
  for (Reader ahead = text; scan_past(&ahead, separator);) {
    Reader number = ahead;
    if (scan_integer(&number, 0, INT32_MAX, &line))
      file.size = ahead.at - strlen(separator);
  }
  place->file = text_copy(arena, file);
  place->line = (int32_t)line;
  return line >= 0;
}

const char *lines_joined(Arena *arena, const TextLines *lines) {
  if (!lines->count)
    return NULL;
  Buffer text = {.error = arena->error};
  for (uint32_t i = 0; i < lines->count && arena_ok(arena); i++) {
    Reader line = lines->items[i];
    char *copy = NEW(arena, char, reader_left(&line) + 1);
    if (copy)
      memcpy(copy, line.bytes + line.at, reader_left(&line));
    put_text(&text, or_empty(printable(arena, copy)));
    put_text(&text, "\n");
  }
  return buffer_finish(&text, arena);
}
