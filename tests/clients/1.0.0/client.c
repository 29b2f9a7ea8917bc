// A program written against release 1.0.0, which calls every function of its header.
// Usage: client ASSEMBLY-FILE. What it printed then is in client.c.txt.
#include <opsplit.h>
#include <stdio.h>
#include <string.h>

static void print_result(const char *what, opsplit_result *result) {
  printf("%s: status %d, position %d, %s message, %s output, %s report\n", what,
         (int)opsplit_result_status(result), (int)opsplit_result_position(result),
         *opsplit_result_message(result) ? "a" : "no",
         opsplit_result_output_size(result) ? "an" : "no",
         *opsplit_result_report(result) ? "a" : "no");
}

static void run_on(const opsplit_result *input, const char *command, const opsplit_option *options,
                   size_t count) {
  opsplit_result *result = opsplit_run(command, opsplit_result_output(input),
                                       opsplit_result_output_size(input), options, count);
  print_result(command, result);
  opsplit_result_free(result);
}

static void run_commands(const opsplit_result *pyc) {
  run_on(pyc, "dis", NULL, 0);
  run_on(pyc, "verify", (opsplit_option[]){{"json", NULL}}, 1);
  run_on(pyc, "rewrite", (opsplit_option[]){{"passes", "none"}}, 1);
  run_on(pyc, "split", (opsplit_option[]){{"with", "reenter"}, {"json", NULL}}, 2);
  run_on(pyc, "split", (opsplit_option[]){{"function", "missing"}}, 1);
  run_on(pyc, "asm", NULL, 0);
  run_on(pyc, "no-such-command", NULL, 0);
}

static void emit_calls(opsplit_builder *f) {
  opsplit_emit_import(f, "math");
  opsplit_emit_method(f, "floor");
  opsplit_emit_constant(f, "2.5");
  opsplit_emit_call_method(f, 1);
  opsplit_emit_load(f, OPSPLIT_GLOBAL, "int");
  opsplit_emit_callable(f);
  opsplit_emit_constant(f, "'11'");
  opsplit_emit_constant(f, "2");
  printf("the callable is %u deep\n", (unsigned)opsplit_callable_depth(f, 2));
  opsplit_emit_call(f, 2, "('base',)");
  opsplit_emit_load(f, OPSPLIT_GLOBAL, "max");
  opsplit_emit_callable(f);
  opsplit_emit_constant(f, "(4, 5)");
  opsplit_emit_call_star(f, false);
}

// Takes three values and leaves one.
static void emit_shuffle(opsplit_builder *f) {
  const char *kept = opsplit_unique_name(f, "kept");
  opsplit_emit_rotate(f, 3);
  opsplit_emit_swap(f, 2);
  opsplit_emit_copy(f, 3);
  opsplit_emit_container(f, OPSPLIT_TUPLE, 4);
  opsplit_emit_unpack(f, 4);
  opsplit_emit_store(f, OPSPLIT_LOCAL, kept);
  opsplit_emit_delete(f, OPSPLIT_LOCAL, kept);
  opsplit_emit_pop(f);
  opsplit_emit_operator(f, "-");
}

static void emit_choice(opsplit_builder *f) {
  opsplit_label otherwise = opsplit_label_new(f);
  opsplit_label done = opsplit_label_new(f);
  opsplit_builder *inner = opsplit_builder_inner(f, "inner");
  opsplit_emit_load(inner, OPSPLIT_CELL, "shared");
  opsplit_emit_return(inner);
  opsplit_emit_constant(f, "'from a cell'");
  opsplit_emit_store(f, OPSPLIT_CELL, "shared");
  opsplit_emit_load(f, OPSPLIT_LOCAL, "outputs");
  opsplit_emit_jump_if(f, false, otherwise);
  opsplit_emit_closure(f, inner);
  opsplit_emit_callable(f);
  opsplit_emit_call(f, 0, NULL);
  opsplit_emit_jump(f, done);
  opsplit_label_bind(f, otherwise);
  opsplit_emit_constant(f, "None");
  opsplit_label_bind(f, done);
}

static void emit_sources(opsplit_builder *f) {
  opsplit_source outputs = opsplit_source_variable(f, OPSPLIT_LOCAL, "outputs");
  opsplit_source first = opsplit_source_item(f, outputs, opsplit_source_constant(f, "0"));
  opsplit_source parts[] = {opsplit_source_attribute(f, first, "imag"),
                            opsplit_source_graph_output(f, "outputs", 1)};
  opsplit_source list = opsplit_source_container(f, OPSPLIT_LIST, parts, 2);
  opsplit_emit_sources(f, &list, 1);
}

static opsplit_result *build(const opsplit_result *templates) {
  opsplit_builder *f = opsplit_builder_new("3.12", "f");
  opsplit_add_parameter(f, "outputs");
  opsplit_set_line(f, 7);
  opsplit_template_start(f, opsplit_result_output(templates), opsplit_result_output_size(templates),
                         "wrap", NULL, 0, 0, "BREAK");
  opsplit_emit_constant(f, "'in'");
  opsplit_emit_print(f);
  opsplit_emit_pop(f);
  opsplit_template_finish(f);
  emit_calls(f);
  emit_shuffle(f);
  emit_choice(f);
  emit_sources(f);
  opsplit_emit_container(f, OPSPLIT_LIST, 4);
  opsplit_emit_return(f);
  return opsplit_builder_finish(f);
}

int main(int count, char **words) {
  static uint8_t text[1 << 16];
  FILE *file = count > 1 ? fopen(words[1], "rb") : NULL;
  if (!file)
    return 2;
  size_t size = fread(text, 1, sizeof text, file);
  (void)fclose(file);

  printf("major version %.*s\n", (int)strcspn(opsplit_version(), "."), opsplit_version());
  opsplit_result *pyc = opsplit_run("asm", text, size, NULL, 0);
  run_commands(pyc);
  opsplit_result *built = build(pyc);
  print_result("builder", built);
  (void)fwrite(opsplit_result_output(built), 1, opsplit_result_output_size(built), stderr);
  opsplit_result_free(built);
  opsplit_result_free(pyc);
  return 0;
}
