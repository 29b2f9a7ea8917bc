// The second stage: a line as a record, which is a message and what torch's prefix says of it.
//
//   [rank0]:V1226 20:58:47.463000 11497 torch/_dynamo/guards.py:12] [1/0_1] [__guards] MESSAGE
//   [2024-03-02 09:10:11,120] [1/0] torch._dynamo.guards.__guards: [DEBUG] MESSAGE    before 2.3
//
// Anything may stand before the prefix. A line that has none is a bare record.
#pragma once

#include "log/index.h"
#include "log/lines.h"

// "!0/1/2" is compiled autograd's graph 0, and in it the third compilation of the second function.
typedef struct {
  int32_t autograd, function, compilation; // -1 for none
} CompileId;

static const CompileId NO_ID = {-1, -1, -1};

typedef enum {
  TOPIC_NONE,
  TOPIC_BYTECODE,
  TOPIC_BREAKS,
  TOPIC_RECOMPILES,
  TOPIC_GRAPH,
  TOPIC_GUARDS,
  TOPIC_CAPTURE, // the Python package's own
  TOPIC_OTHER
} Topic;

typedef struct {
  Reader message; // the whole line, from just after the prefix
  uint32_t line_number;
  bool has_prefix;
  uint32_t stream;
  Topic topic;
  CompileId id;
  uint32_t attempt;
  uint32_t origin; // the line of torch's source that logged it, or 0
} Record;

// The lines of one process. Those of several may be interleaved.
typedef struct {
  int32_t rank;     // or -1
  uint32_t process; // or 0
} Stream;
typedef LIST(Stream) Streams;

typedef struct {
  Arena *arena;
  Streams streams;
  Index numbers;    // of streams, by file, rank and process
  Indices latest;   // streams, by rank + 1
  Record last;      // the lines of one message have the same prefix, so it is read once
  uint32_t of_file; // streams before this one are of earlier files
} RecordReader;

// False only if memory has run out.
bool record_read(RecordReader *reader, Reader line, uint32_t line_number, Record *record);
void records_start_file(RecordReader *reader);

static inline bool id_is_known(CompileId id) {
  return id.function >= 0;
}

static inline bool ids_equal(CompileId a, CompileId b) {
  return a.autograd == b.autograd && a.function == b.function && a.compilation == b.compilation;
}

// As torch prints it, or NULL.
const char *id_text(Arena *arena, CompileId id);
