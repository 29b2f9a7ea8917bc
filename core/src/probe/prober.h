// What the two kinds of probe share: where one may go, and how it is named in the report.
#pragma once

#include "analysis/stack.h"
#include "analysis/suspensions.h"
#include "code/builder.h"
#include "probe/probe.h"

typedef struct {
  Builder builder;
  const Stacks *stacks;
  Suspensions suspensions;
  Probing *probing;
  const Object *recorder;
  uint32_t id;
  uint32_t body_start;
  bool *is_sealed; // by instruction: no probe may go before it
} Prober;

// Describes the next site, whose number is then `probing->sites - 1`.
Json prober_add_site(Prober *prober);
// Pushes the recorder, and the number of the newest site.
void prober_push_site(Prober *prober);

// Each writes the whole function into the builder.
void probe_steps(Prober *prober);
void probe_counts(Prober *prober);
