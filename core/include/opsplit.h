// opsplit: reads, rewrites and splits the bytecode of Python 3.10 to 3.15.
//
// There is no global state, so threads may work at once on handles of their own. Strings are UTF-8.
// Nothing that is passed in is kept after a call returns.
#ifndef OPSPLIT_H
#define OPSPLIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef OPSPLIT_EXPORTING // only while the library itself is built
#pragma GCC visibility push(default)
#endif

// Such as "1.0.0".
const char *opsplit_version(void);

// ---- Results ----

typedef enum {
  OPSPLIT_OK = 0,
  OPSPLIT_REFUSED = 1,   // a rewrite that could not be made right, or a failed comparison
  OPSPLIT_FAULT = 2,     // bytecode that would not run
  OPSPLIT_USAGE = 3,     // a request that makes no sense
  OPSPLIT_BAD_INPUT = 4, // bytes or text that cannot be read
  OPSPLIT_LIMIT = 5,     // a stated limit was passed
  OPSPLIT_NO_MEMORY = 6,
} opsplit_status;

// Never NULL. The caller frees it; what it gives lives until then.
typedef struct opsplit_result opsplit_result;

opsplit_status opsplit_result_status(const opsplit_result *result);
// What went wrong, or a remark, or "".
const char *opsplit_result_message(const opsplit_result *result);
// Where: a byte offset, or a line if the input is text. -1 for nowhere.
int32_t opsplit_result_position(const opsplit_result *result);
// The .pyc or assembly text that was made. Empty unless the status is OPSPLIT_OK.
const uint8_t *opsplit_result_output(const opsplit_result *result);
size_t opsplit_result_output_size(const opsplit_result *result);
// Text for people, or JSON with the option "json", or "". It may come with a refusal or fault.
const char *opsplit_result_report(const opsplit_result *result);
void opsplit_result_free(opsplit_result *result);

// ---- Commands ----

// A flag of the command line without its dashes, such as {"function", "f"}. A switch has the
// value NULL.
typedef struct {
  const char *name, *value;
} opsplit_option;

// `command` and `options` are those of the command line (docs/commands.md), but for -o.
opsplit_result *opsplit_run(const char *command, const uint8_t *input, size_t size,
                            const opsplit_option *options, size_t option_count);
// The command `diff`, which takes two inputs. If they differ, the status is OPSPLIT_REFUSED.
opsplit_result *opsplit_diff(const uint8_t *old_pyc, size_t old_size, const uint8_t *new_pyc,
                             size_t new_size, const opsplit_option *options, size_t option_count);

// ---- Building a function ----
// The same calls give right code for each version. They cannot fail: the first mistake is kept,
// and opsplit_builder_finish reports it. Depths count from 1 at the top of the stack.

typedef struct opsplit_builder opsplit_builder;
typedef uint32_t opsplit_label;

// `python` is such as "3.12". NULL, if memory has run out, is a builder too.
opsplit_builder *opsplit_builder_new(const char *python, const char *name);
// For a function inside `outer`, which owns it. Its cells are those of `outer`.
opsplit_builder *opsplit_builder_inner(opsplit_builder *outer, const char *name);
// Verifies the function, and frees the builder. The output is a module that defines the function.
opsplit_result *opsplit_builder_finish(opsplit_builder *builder);

// Before any instruction.
void opsplit_add_parameter(opsplit_builder *builder, const char *name);
// For the instructions that follow.
void opsplit_set_line(opsplit_builder *builder, int32_t line);
// One that this builder has not given before. It lives as long as the builder.
const char *opsplit_unique_name(opsplit_builder *builder, const char *prefix);

typedef enum {
  OPSPLIT_LOCAL = 0,
  OPSPLIT_CELL = 1,
  OPSPLIT_GLOBAL = 2,
  OPSPLIT_ATTRIBUTE = 3, // of the object on top
  OPSPLIT_ITEM = 4,      // of a container and a key on top; there is no name
} opsplit_place;

typedef enum {
  OPSPLIT_TUPLE = 0,
  OPSPLIT_LIST = 1,
  OPSPLIT_SET = 2,
  OPSPLIT_DICT = 3,  // of keys and values in turn
  OPSPLIT_SLICE = 4, // of two or three values; not for sources
} opsplit_container;

// `literal` is Python, such as "(1, 'a')".
void opsplit_emit_constant(opsplit_builder *builder, const char *literal);
void opsplit_emit_load(opsplit_builder *builder, opsplit_place place, const char *name);
void opsplit_emit_store(opsplit_builder *builder, opsplit_place place, const char *name);
void opsplit_emit_delete(opsplit_builder *builder, opsplit_place place, const char *name);
void opsplit_emit_import(opsplit_builder *builder, const char *module);
// Such as "+", "//=", "<" or "is not".
void opsplit_emit_operator(opsplit_builder *builder, const char *symbol);
void opsplit_emit_container(opsplit_builder *builder, opsplit_container kind, uint32_t values);
void opsplit_emit_unpack(opsplit_builder *builder, uint32_t values);
// Pushes the function. `inner` takes no more instructions.
void opsplit_emit_closure(opsplit_builder *builder, opsplit_builder *inner);
// Prints the top value, which stays.
void opsplit_emit_print(opsplit_builder *builder);
void opsplit_emit_return(opsplit_builder *builder);

void opsplit_emit_copy(opsplit_builder *builder, uint32_t depth);
void opsplit_emit_swap(opsplit_builder *builder, uint32_t depth);
// Moves the top down to that depth.
void opsplit_emit_rotate(opsplit_builder *builder, uint32_t depth);
void opsplit_emit_pop(opsplit_builder *builder);

// Readies the top value for a call, with any NULL on its right side. Arguments come after.
void opsplit_emit_callable(opsplit_builder *builder);
// `keywords` is NULL, or a literal tuple that names the last arguments.
void opsplit_emit_call(opsplit_builder *builder, uint32_t arguments, const char *keywords);
// With a sequence, and perhaps a mapping, for arguments.
void opsplit_emit_call_star(opsplit_builder *builder, bool with_mapping);
// These two go together: the first takes an object from the top.
void opsplit_emit_method(opsplit_builder *builder, const char *name);
void opsplit_emit_call_method(opsplit_builder *builder, uint32_t arguments);
// How deep a readied callable lies under that many arguments.
uint32_t opsplit_callable_depth(const opsplit_builder *builder, uint32_t arguments);

opsplit_label opsplit_label_new(opsplit_builder *builder);
// To the next instruction.
void opsplit_label_bind(opsplit_builder *builder, opsplit_label label);
void opsplit_emit_jump(opsplit_builder *builder, opsplit_label label);
// Pops any value.
void opsplit_emit_jump_if(opsplit_builder *builder, bool truth, opsplit_label label);

// ---- Sources: descriptions of where a value comes from ----

typedef uint32_t opsplit_source;

opsplit_source opsplit_source_constant(opsplit_builder *builder, const char *literal);
// A local, cell or global.
opsplit_source opsplit_source_variable(opsplit_builder *builder, opsplit_place place,
                                       const char *name);
opsplit_source opsplit_source_attribute(opsplit_builder *builder, opsplit_source base,
                                        const char *name);
opsplit_source opsplit_source_item(opsplit_builder *builder, opsplit_source base,
                                   opsplit_source key);
opsplit_source opsplit_source_container(opsplit_builder *builder, opsplit_container kind,
                                        const opsplit_source *parts, uint32_t count);
// An item of the tuple that the local holds.
opsplit_source opsplit_source_graph_output(opsplit_builder *builder, const char *local,
                                           uint32_t index);
// Pushes each in turn. What is needed twice is copied from the top or kept in a temporary.
void opsplit_emit_sources(opsplit_builder *builder, const opsplit_source *sources, uint32_t count);

// ---- Templates: the body of a compiled function, spliced in ----

// Adds `function` of the .pyc up to its statement `placeholder`, or all of it if that is NULL.
// `renames` gives names to its variables; the others get unique ones. `depth` is how deep the
// stack is. What is emitted next runs under the placeholder's handlers.
void opsplit_template_start(opsplit_builder *builder, const uint8_t *pyc, size_t size,
                            const char *function, const opsplit_option *renames,
                            size_t rename_count, uint32_t depth, const char *placeholder);
// Adds the rest of the template that was started last. Its return value is left on the stack.
void opsplit_template_finish(opsplit_builder *builder);

#ifdef OPSPLIT_EXPORTING
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
