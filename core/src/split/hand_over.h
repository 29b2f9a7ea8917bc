// The two ways to pass from one part to the next. All that differs between them is in this table,
// which call/ and driver/ each fill in.
#pragma once

#include "analysis/suspensions.h"
#include "split/split.h"

typedef struct Prepared Prepared;
typedef struct Break Break;
typedef struct Plan Plan;
typedef struct Part Part;
typedef struct Output Output;
typedef struct Writer Writer;

typedef struct {
  const char *name; // as `--hand-over` takes it
  // Each part holds the next and waits for it. So a break in a loop hands over only once, and an
  // exception that comes too early is raised in the part that left, not in the one that goes on.
  bool nests_parts;
  // Every local crosses, and no part holds on to what it has passed.
  bool keeps_lifetimes;
  CrossingWay way, way_if_optional;
  PieceKind first_piece;

  // The last rewriting of the function, and what it adds to the plan.
  bool (*prepare)(Prepared *prepared);
  bool (*plan)(Plan *plan);

  // Names a part's code, declares its variables and writes the prologue.
  void (*enter)(Writer *writer);
  void (*leave)(Writer *writer, const Break *at, const Part *next);
  // NULL where a part suspends by itself.
  void (*suspend)(Writer *writer, const Suspension *suspension);
  // Once all parts are written; it is not yet verified. NULL where the first part is the head.
  const Object *(*write_head)(Arena *arena, Output *output, const Code **kept);
} HandOver;

extern const HandOver HAND_OVER_BY_CALL, HAND_OVER_BY_DRIVER;

const HandOver *hand_over_for(HandOverChoice choice, const CodeHeader *header);
// Why that is the driver, which was not asked for; or NULL.
const char *hand_over_reason(HandOverChoice choice, const CodeHeader *header);
