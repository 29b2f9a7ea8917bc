// Fails each allocation in turn. In this build an arena asks malloc for every block.
#include "corpus.h"

#include "opcodes/opcodes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static long allocations, doomed = -1, alive;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

static bool may_allocate(bool is_new) {
  bool may = allocations++ != doomed;
  alive += may && is_new;
  if (!may)
    errno = ENOMEM;
  return may;
}

void *__wrap_malloc(size_t size) {
  return may_allocate(true) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
  return may_allocate(true) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
  return may_allocate(!block) ? __real_realloc(block, size) : NULL;
}

void __wrap_free(void *block) {
  alive -= block != NULL;
  __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct {
  const char *command;
  opsplit_option options[5];
  Sample input;
  const char *python;
  opsplit_status status; // when all its allocations succeed
  Sample older;
} Work;

static void fail_each_allocation(opsplit_result *(*attempt)(const Work *), const Work *work) {
  for (long nth = 0;; nth++) {
    allocations = alive = 0;
    doomed = nth;
    opsplit_result *result = attempt(work);
    opsplit_status status = opsplit_result_status(result);
    size_t output = opsplit_result_output_size(result);
    opsplit_result_free(result);
    doomed = -1;
    bool has_failed = allocations > nth;
    // Of two errors, the first is the one that is kept.
    bool is_too_late = status == OPSPLIT_BAD_INPUT && status == work->status;
    bool right = !alive &&
                 (is_too_late || status == (has_failed ? OPSPLIT_NO_MEMORY : work->status)) &&
                 !(status && output);
    if (!right)
      print_error("%s, Python %s, allocation %ld: status %d, %ld leaked\n", work->command,
                  work->python, nth, status, alive);
    assert_true(right);
    if (!has_failed)
      return;
  }
}

static opsplit_result *run_command(const Work *work) {
  size_t count = 0;
  while (work->options[count].name)
    count++;
  if (work->older.size)
    return opsplit_diff(work->older.bytes, work->older.size, work->input.bytes, work->input.size,
                        work->options, count);
  return opsplit_run(work->command, work->input.bytes, work->input.size, work->options, count);
}

// The work grows with the square of the allocations, so outside a sweep the versions take turns.
static bool has_turn(size_t version, size_t turn) {
  return getenv("OPSPLIT_SWEEP") || version == turn % VERSION_COUNT;
}

static void commands_on_a_pyc(void **state) {
  (void)state;
  static Work works[] = {
      {"split", {{"with", "reenter"}, {"guard", "int"}, {"around", "wrap"}}},
      {"split", {{"random", "3"}, {"passes", "all"}}},
      {"split", {{"nested"}, {"graph-call"}}},
      {"explore", {{"function", "inner"}}},
      {"dis", {{"function", "inner"}, {"json"}, {"bytes"}}},
      {"split", {{"function", "f"}, {"line", "23"}}},
      {"split", {{"function", "pieces"}, {"random", "1"}}},
      {"split", {{"function", "inner"}, {"like", "torch-2.14"}}},
      {"decompile", {{"function", "inner"}, {"json"}}},
      {"decompile", {{"function", "f"}}},
      {"probe", {{"function", "inner"}}},
      {"probe", {{"probes", "counts"}}},
      {"split", {{"function", "pieces"}, {"random", "1"}, {"hand-over", "call"}}},
      {"standalone"},
      {"dis"},
      {"verify", {{"json"}}},
      {"rewrite"},
      {"text"},
      {"about"},
      {"points", {{"function", "f"}, {"json"}}},
      {"state", {{"function", "inner"}, {"at", "0"}}},
  };
  for (size_t i = 0; i < LENGTH(works); i++)
    for (size_t version = 0; version < VERSION_COUNT; version++) {
      works[i].python = version_at(version)->name;
      sample_read(&works[i].input, "small", version, "pyc");
      if (has_turn(version, i))
        fail_each_allocation(run_command, &works[i]);
    }
}

static void split_into(Sample *sample, size_t version, const char *hand_over) {
  sample_read(sample, "small", version, "pyc");
  opsplit_option options[] = {{"function", "inner"}, {"hand-over", hand_over}, {"graph-call"}};
  opsplit_result *result = opsplit_run("split", sample->bytes, sample->size, options, 3);
  assert_int_equal(opsplit_result_status(result), OPSPLIT_OK);
  sample->size = opsplit_result_output_size(result);
  memcpy(sample->bytes, opsplit_result_output(result), sample->size);
  opsplit_result_free(result);
}

static void commands_on_a_split(void **state) {
  (void)state;
  static Work works[] = {
      {"decompile", {{"function", "inner"}}},
      {"decompile", {{"function", "inner"}, {"json"}}},
      {"diff", .status = OPSPLIT_REFUSED},
      {"diff", {{"function", "inner"}, {"json"}}, .status = OPSPLIT_REFUSED},
  };
  for (size_t i = 0; i < LENGTH(works); i++)
    for (size_t version = 0; version < VERSION_COUNT; version++) {
      works[i].python = version_at(version)->name;
      split_into(&works[i].input, version, i % 2 ? "driver" : "call");
      if (works[i].status)
        sample_read(&works[i].older, "small", version, "pyc");
      if (has_turn(version, i))
        fail_each_allocation(run_command, &works[i]);
    }
}

static void code_without_a_header(void **state) {
  (void)state;
  static Work works[] = {{"verify", {{"python", "3.12"}}, .python = "3.12"},
                         {"verify", .python = "3.12", .status = OPSPLIT_BAD_INPUT}};
  for (size_t i = 0; i < LENGTH(works); i++) {
    sample_read(&works[i].input, "templates", 2, "pyc");
    memset(works[i].input.bytes, 0, 16);
    fail_each_allocation(run_command, &works[i]);
  }
}

static void commands_on_text(void **state) {
  (void)state;
  static Work assembly = {"asm"};
  static Work log = {"explore", {{"log"}}};
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    assembly.python = log.python = version_at(version)->name;
    sample_read_as_text(&assembly.input, "small", version);
    sample_read(&log.input, "templates", version, "log");
    if (has_turn(version, 0) || has_turn(version, 4)) {
      fail_each_allocation(run_command, &assembly);
      fail_each_allocation(run_command, &log);
    }
  }
}

static void the_breaks_of_a_log(void **state) {
  (void)state;
  static const char LOG[] = "[0/0] [__graph_breaks] Graph break in user code at m.py:3\n"
                            "[0/0] [__graph_breaks] Graph Break Reason: print\n"
                            "[0/0] [__graph_breaks]   Hint: do not\n"
                            "[0/1] [__recompiles] Recompiling function f in m.py:1\n";
  static Work work = {"breaks", {{"json"}}, .python = "any"};
  work.input.size = strlen(LOG);
  memcpy(work.input.bytes, LOG, work.input.size);
  fail_each_allocation(run_command, &work);
  work.options[0] = (opsplit_option){"against", LOG};
  fail_each_allocation(run_command, &work);
}

static opsplit_result *build(const Work *work) {
  opsplit_builder *builder = opsplit_builder_new(work->python, "f");
  opsplit_add_parameter(builder, "x");
  opsplit_builder *inner = opsplit_builder_inner(builder, "g");
  opsplit_emit_load(inner, OPSPLIT_CELL, "x");
  opsplit_emit_return(inner);
  opsplit_emit_closure(builder, inner);
  opsplit_emit_store(builder, OPSPLIT_LOCAL, opsplit_unique_name(builder, "kept"));
  opsplit_template_start(builder, work->input.bytes, work->input.size, "guarded",
                         &(opsplit_option){"fallback", "kept_0"}, 1, 0, "BODY");
  opsplit_source real =
      opsplit_source_attribute(builder, opsplit_source_constant(builder, "2j"), "real");
  opsplit_source pair =
      opsplit_source_container(builder, OPSPLIT_LIST, (opsplit_source[]){real, real}, 2);
  opsplit_emit_sources(builder, &pair, 1);
  opsplit_emit_print(builder);
  opsplit_emit_pop(builder);
  opsplit_template_finish(builder);
  opsplit_emit_return(builder);
  return opsplit_builder_finish(builder);
}

static void the_builder(void **state) {
  (void)state;
  static Work work = {"builder"};
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    work.python = version_at(version)->name;
    sample_read(&work.input, "templates", version, "pyc");
    fail_each_allocation(build, &work);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(commands_on_a_pyc),     cmocka_unit_test(commands_on_a_split),
      cmocka_unit_test(code_without_a_header), cmocka_unit_test(commands_on_text),
      cmocka_unit_test(the_breaks_of_a_log),   cmocka_unit_test(the_builder)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
