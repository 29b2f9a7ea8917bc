// The parts of `explore`'s report that no other command has. `names` are unique, by function.
#pragma once

#include "report/json.h"
#include "split/choose.h"

void glossary_report(const Version *version, Json object);
void functions_report(const Functions *functions, const char *const *names, Json list);
// The breaks from `first_marker` on are markers.
void choice_report(const SplitSubject *subject, const Choice *choice, uint32_t first_marker,
                   const char *const *names, Json object);
// A sentence for each option that changed nothing.
void idle_options_report(Arena *arena, const SplitSubject *subject, const Split *shown,
                         Json object);
void text_fault_report(Json list, uint32_t line, const char *cause);
