// Builds `def greet(name): return ", ".join(["hello", name])` for the Python version given, and
// writes the .pyc to standard output.
#include <opsplit.h>
#include <stdio.h>

int main(int count, char **words) {
  opsplit_builder *greet = opsplit_builder_new(count > 1 ? words[1] : "3.13", "greet");
  opsplit_add_parameter(greet, "name");
  opsplit_emit_constant(greet, "', '");
  opsplit_emit_method(greet, "join");
  opsplit_emit_constant(greet, "'hello'");
  opsplit_emit_load(greet, OPSPLIT_LOCAL, "name");
  opsplit_emit_container(greet, OPSPLIT_LIST, 2);
  opsplit_emit_call_method(greet, 1);
  opsplit_emit_return(greet);

  opsplit_result *result = opsplit_builder_finish(greet);
  size_t size = opsplit_result_output_size(result);
  bool done = size && fwrite(opsplit_result_output(result), 1, size, stdout) == size;
  (void)fputs(opsplit_result_message(result), stderr);
  opsplit_result_free(result);
  return !done;
}
