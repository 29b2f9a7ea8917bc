// The names that a split makes, ours or TorchDynamo's. Whatever reads a split knows it by them.
#pragma once

#include "code/code.h"

#include <stdbool.h>
#include <string.h>

#define RESUME_PREFIX "torch_dynamo_resume_in_"
#define NAMESPACE_VARIABLE "___namespace"
#define FACTORY_PREFIX "___factory" // of what makes a manager that is entered again
#define SKIP_FLAG "___skip"
#define START_PREFIX "__start_of_"
#define GRAPH_PREFIX "__compiled_fn_"
// Of the global in which TorchDynamo keeps a resume function.
#define RESUME_GLOBAL_PREFIX "__resume_at_"
#define PROLOGUE_FLAG "__is_tracing_resume_prologue"

// Whether it is a variable that a split adds.
static inline bool is_splitters_name(const char *name) {
  return strncmp(name, "___", strlen("___")) == 0 ||
         strncmp(name, "__nested_", strlen("__nested_")) == 0 ||
         strncmp(name, PROLOGUE_FLAG, strlen(PROLOGUE_FLAG)) == 0;
}

// Whether the splitter has made it of a function: its start, or a resume function.
static inline bool is_name_of_part(const char *name) {
  return strncmp(name, RESUME_PREFIX, strlen(RESUME_PREFIX)) == 0 ||
         strncmp(name, START_PREFIX, strlen(START_PREFIX)) == 0;
}

// Whether the code is such a part, or a head that holds one.
static inline bool is_of_split(const CodeHeader *header, const Object *constants) {
  for (uint32_t i = 0; constants && i < constants->size; i++) {
    const Object *constant = constants->items[i];
    if (constant->kind == OBJECT_CODE && is_name_of_part(object_text(constant->code->header.name)))
      return true;
  }
  return is_name_of_part(object_text(header->name));
}
