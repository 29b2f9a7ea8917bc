// The byte formats by themselves: known encodings, and seeded round trips.
#include "corpus.h"

#include "code/code.h"
#include "format/exception_table.h"
#include "format/literal.h"
#include "format/marshal.h"

typedef struct {
  Error error;
  Arena arena;
  uint64_t seed;
} Bench;

static int set_up(void **state) {
  static Bench bench;
  bench = (Bench){.arena = arena_new(&bench.error), .seed = 1};
  *state = &bench;
  return 0;
}

static int tear_down(void **state) {
  arena_free(&((Bench *)*state)->arena);
  return 0;
}

// Small numbers are as likely as large ones, so that every form is met.
static int32_t any_below(Bench *bench, unsigned most_bits) {
  bench->seed = bench->seed * 6364136223846793005U + 1442695040888963407U;
  return (int32_t)(bench->seed >> 33) & ((1 << (bench->seed >> 20) % (most_bits + 1)) - 1);
}

static void assert_bytes(const Object *object, const char *bytes, size_t size) {
  assert_int_equal(object->size, size);
  assert_memory_equal(object->bytes, bytes, size);
}

static void each_form_of_location(void **state) {
  Bench *bench = *state;
  const LineSpan spans[] = {{0, 2, {1, 1, 9, 12}},
                            {2, 6, {2, 2, 100, 101}},
                            {6, 8, {1, 1, -1, -1}},
                            {8, 10, {1, 3, 0, 200}},
                            {10, 28, NO_POSITION}};
  assert_bytes(line_table_write(&bench->arena, version_at(2), spans, LENGTH(spans), 1),
               "\x88\x13\xd9\x64\x65\xe8\x03\xf0\x00\x02\x01\x49\x03\xff\xf8", 15);
}

static void wide_steps_on_3_10(void **state) {
  Bench *bench = *state;
  const LineSpan spans[] = {{0, 300, {201, 201, -1, -1}}, {300, 302, NO_POSITION}};
  assert_bytes(line_table_write(&bench->arena, version_at(0), spans, LENGTH(spans), 1),
               "\x00\x7f\xfe\x49\x2e\x00\x02\x80", 8);
}

static Position any_position(Bench *bench, bool lines_only) {
  int32_t line = any_below(bench, 14) - 1;
  int32_t column = lines_only ? -1 : any_below(bench, 12) - 1;
  if (line < 0 || column < 0)
    return (Position){line, line, -1, -1};
  return (Position){line, line + any_below(bench, 2), column, any_below(bench, 12)};
}

static void line_tables_come_back(void **state) {
  Bench *bench = *state;
  LineSpan spans[2000];
  for (size_t number = 0; number < VERSION_COUNT; number++) {
    const Version *version = version_at(number);
    uint32_t end = 0;
    for (size_t i = 0; i < LENGTH(spans); end = spans[i++].end)
      spans[i] = (LineSpan){end, end + 2 + 2 * (uint32_t)any_below(bench, 9),
                            any_position(bench, version->line_style == LINES_ONLY)};
    LineReader lines =
        line_reader(version, line_table_write(&bench->arena, version, spans, LENGTH(spans), 7), 7);
    const LineSpan *expected = spans;
    for (LineSpan span; line_entry_read(&lines, &span, NULL); expected += span.end == expected->end)
      assert_true(span.start == span.end || position_same(span.position, expected->position));
    assert_false(lines.broken);
    assert_ptr_equal(expected, spans + LENGTH(spans));
  }
}

static void exception_tables_come_back(void **state) {
  Bench *bench = *state;
  assert_bytes(exception_table_write(&bench->arena, &(ExceptionEntry){4, 204, 8192, 3, true}, 1),
               "\x82\x41\x24\x41\x40\x00\x07", 7);
  for (int round = 0; round < 2000; round++) {
    uint32_t start = 2 * (uint32_t)any_below(bench, 28);
    ExceptionEntry entry = {start, start + 2 * (uint32_t)any_below(bench, 28),
                            2 * (uint32_t)any_below(bench, 28), (uint32_t)any_below(bench, 28),
                            round % 2};
    ExceptionEntries read = {0};
    assert_true(exception_table_read(&bench->arena, exception_table_write(&bench->arena, &entry, 1),
                                     &read));
    assert_int_equal(read.count, 1);
    assert_memory_equal(read.items, &entry, offsetof(ExceptionEntry, lasti) + 1);
  }
}

static const Object *unmarshal(Bench *bench, size_t version, const char *bytes, size_t size) {
  bench->error = (Error){0};
  return marshal_read(&bench->arena, version_at(version), &(Reader){(const uint8_t *)bytes, size});
}

static void shared_objects_stay_shared(void **state) {
  Bench *bench = *state;
  const Object *pair = unmarshal(bench, 0, ")\x02\xfa\x02hir\0\0\0\0", 11);
  assert_ptr_equal(pair->items[0], pair->items[1]);
  Buffer written = {.error = &bench->error};
  assert_true(marshal_write(&bench->arena, version_at(0), pair, &written));
  pair = unmarshal(bench, 0, (const char *)written.bytes, written.size);
  buffer_free(&written);
  assert_ptr_equal(pair->items[0], pair->items[1]);
  assert_true(object_is_text(pair->items[0], "hi"));
}

static void ill_formed_objects_are_named(void **state) {
  static const struct {
    const char *bytes, *words;
    size_t size;
  } CASES[] = {{"\xa9\x01r\0\0\0\0", "contains itself", 7},
               {"r\x05\0\0\0", "no earlier object", 5},
               {"l\x01\0\0\0\xff\xff", "digit out of range", 7},
               {"z\x01\xe9", "encoding", 3},
               {":NNN", "later Python", 4},
               {"?", "unknown type", 1},
               {"(\xff\xff\xff\x7f", "cut short", 5}};
  Bench *bench = *state;
  for (size_t i = 0; i < LENGTH(CASES); i++) {
    assert_null(unmarshal(bench, 0, CASES[i].bytes, CASES[i].size));
    assert_non_null(strstr(bench->error.message, CASES[i].words));
  }
}

static void equal_constants_of_other_types_are_not_the_same(void **state) {
  static const char *const LITERALS[] = {"1",   "1.0",  "True", "0.0",    "-0.0",
                                         "'1'", "b'1'", "(1,)", "(True,)"};
  Bench *bench = *state;
  const Object *values[2 * LENGTH(LITERALS)];
  for (size_t i = 0; i < LENGTH(values); i++) {
    Reader text = {(const uint8_t *)LITERALS[i / 2], strlen(LITERALS[i / 2])};
    values[i] = literal_read(&bench->arena, version_at(0), &text, NULL);
    for (size_t other = 0; other < i; other++)
      assert_int_equal(object_same(values[i], values[other]), i / 2 == other / 2);
  }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {TEST(each_form_of_location),
                                     TEST(wide_steps_on_3_10),
                                     TEST(line_tables_come_back),
                                     TEST(exception_tables_come_back),
                                     TEST(shared_objects_stay_shared),
                                     TEST(ill_formed_objects_are_named),
                                     TEST(equal_constants_of_other_types_are_not_the_same)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
