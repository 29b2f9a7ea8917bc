// The page's first visit waits for a core that only explores a .pyc. The linker puts these in the
// place of the entries to the rest (see CMakeLists.txt), and so leaves the rest out.
#include "api/job.h"

static bool refuse(Error *error) {
  return fail(error, ERROR_USAGE, NONE, "this needs the whole core");
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
#define LEFT_OUT(command)                                                                          \
  void __wrap_command_##command(Job *job) {                                                        \
    refuse(job->arena->error);                                                                     \
  }
LEFT_OUT(decompile)
LEFT_OUT(diff)
LEFT_OUT(breaks)
LEFT_OUT(probe)
LEFT_OUT(text)
LEFT_OUT(specialised)

bool __wrap_input_read_log(Input *input) {
  return refuse(input->arena.error);
}

void __wrap_explore_log(Job *job, Json report) {
  (void)report;
  refuse(job->arena->error);
}
// NOLINTEND(bugprone-reserved-identifier)
