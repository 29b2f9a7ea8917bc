// The names that TorchDynamo gives, and what a file's name says.
#pragma once

#include "code/generated_names.h"
#include "format/object.h"
#include "log/lines.h"

// How the locals start that hold the graph's outputs and a context manager.
#define OUTPUTS_LOCAL "graph_out_"
#define MANAGER_LOCAL "___context_manager_"

bool name_is_resume(const char *name);
// Up to 2.10, a resume function that has free variables is no global, but is made from a constant.
bool constant_is_resume(const Object *constant);
// "f" for torch_dynamo_resume_in_f_at_6 or <resume in f>, and any other name, or NULL, as it is.
const char *name_in_source(Arena *arena, const char *name);
// A function's name, the separator, its file, `before_line` and its line.
bool name_scan_function(Arena *arena, Reader text, const char *separator, const char *before_line,
                        Place *function);

// Whether it is installed or generated, and so not the user's to change.
bool file_is_library(const char *file);
const char *file_base_name(const char *file);
