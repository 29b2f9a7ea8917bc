#include "decompile/scopes/table.h"

void scopes_settle(Program *program, Surroundings *surroundings) {
  Table table = {program, program->arena};
  TextScope *module = survey_program(&table);
  if (arena_ok(program->arena))
    spell_mentions(&table);
  if (arena_ok(program->arena))
    declare_names(&table, module);
  if (arena_ok(program->arena))
    surroundings_make(&table, surroundings);
}
