// Input that is cut short. Each piece gets a block of its exact size, so ASan sees any overrun.
#include "corpus.h"

#include "opcodes/opcodes.h"

#include <stdlib.h>
#include <string.h>

static opsplit_result *run_on_start(const char *command, const Sample *sample, size_t size,
                                    size_t options) {
  uint8_t *start = memcpy(malloc(size + !size), sample->bytes, size);
  opsplit_result *result =
      opsplit_run(command, start, size, &(opsplit_option){"log", NULL}, options);
  free(start);
  return result;
}

static void every_truncated_pyc_is_called_cut_short(void **state) {
  (void)state;
  static Sample sample;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    sample_read(&sample, "small", version, "pyc");
    for (size_t size = 0; size < sample.size; size++) {
      opsplit_result *result = run_on_start("split", &sample, size, 0);
      assert_int_equal(opsplit_result_status(result), OPSPLIT_BAD_INPUT);
      assert_non_null(strstr(opsplit_result_message(result), "cut short"));
      assert_int_equal(opsplit_result_output_size(result), 0);
      opsplit_result_free(result);
    }
  }
}

// Text that stops at the end of a block can be whole.
static void truncated_assembly_fails_with_its_line_or_verifies(void **state) {
  (void)state;
  static Sample sample;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    sample_read_as_text(&sample, "templates", version);
    for (size_t size = 0; size < sample.size; size++) {
      opsplit_result *result = run_on_start("asm", &sample, size, 0);
      opsplit_result *check = opsplit_run("verify", opsplit_result_output(result),
                                          opsplit_result_output_size(result), NULL, 0);
      if (opsplit_result_status(result) == OPSPLIT_OK)
        assert_int_equal(opsplit_result_status(check), OPSPLIT_OK);
      else
        assert_true(strstr(opsplit_result_message(result), "line ") ||
                    strstr(opsplit_result_message(result), "a block `code @0`"));
      opsplit_result_free(check);
      opsplit_result_free(result);
    }
  }
}

static void a_truncated_log_is_shown_or_explained(void **state) {
  (void)state;
  static Sample sample;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    sample_read(&sample, "templates", version, "log");
    for (size_t size = 0; size < sample.size; size += 3) {
      opsplit_result *result = run_on_start("explore", &sample, size, 1);
      bool shown = opsplit_result_status(result) == OPSPLIT_OK;
      assert_true(strlen(shown ? opsplit_result_report(result) : opsplit_result_message(result)) >
                  20);
      opsplit_result_free(result);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_truncated_pyc_is_called_cut_short),
      cmocka_unit_test(truncated_assembly_fails_with_its_line_or_verifies),
      cmocka_unit_test(a_truncated_log_is_shown_or_explained)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
