// What a torch.compile log says besides bytecode: why each frame broke, was given up on or was
// compiled again, and its graph and guards. TORCH_LOGS and TORCH_TRACE say it in the same words.
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "base/reader.h"

typedef LIST(Reader) TextLines;

// One attempt to compile a function, by its compile id.
typedef struct {
  const char *id;
  int32_t rank;
  const char *name, *file; // NULL unless the log says so
  int32_t line;
  const char *skipped; // why TorchDynamo gave up on it
  bool restarted;      // it was traced again, as it is in order to stop at a break
  TextLines recompile, graph, guards;
} Compilation;

typedef struct {
  const char *file, *name, *text;
  int32_t line;
} StackEntry;

typedef struct {
  uint32_t compilation; // or NONE
  const char *file, *reason, *explanation, *context, *link;
  int32_t line;
  bool gives_up, is_placed_by_stack;
  LIST(const char *) hints;
  LIST(StackEntry) stack;
} GraphBreak;

typedef struct {
  LIST(Compilation) compilations;
  Map numbers; // by a key made of the rank and the id
  LIST(GraphBreak) breaks;
  bool is_trace;
} LogEvents;

typedef enum {
  TOPIC_NONE,
  TOPIC_BYTECODE,
  TOPIC_BREAKS,
  TOPIC_RECOMPILES,
  TOPIC_GRAPH,
  TOPIC_GUARDS,
  TOPIC_OTHER
} Topic;

// One line, without its prefix.
typedef struct {
  Topic topic;
  int64_t frame, compile; // the two numbers of the compile id, or -1
  bool is_retry;
  Reader message;
} LogRecord;

typedef struct {
  Arena *arena;
  LogEvents *events;
  LogRecord header;    // in a TORCH_TRACE file: of the payload that is being read
  uint32_t open_break; // + 1, or 0
  enum { PART_DETAILS, PART_REASON, PART_LATER_REASON, PART_LATER_DETAILS, PART_STACK } part;
  LIST(const char *) strings; // a TORCH_TRACE file's file names, by number
} EventReader;

// True if the line is wholly dealt with. `marks` is the start of the line, where a logger writes.
bool log_events_take(EventReader *reader, Reader line, Reader marks, int32_t rank);
// NONE if the log says nothing of it.
uint32_t log_events_find(const LogEvents *events, int32_t rank, const char *id);
