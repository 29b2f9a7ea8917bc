// Which locals TorchDynamo passes to a resume function, and in what order.
#pragma once

#include "split/like/release.h"

// Its liveness. It counts an assignment only before the first jump, so passes some that are dead.
const Bits *dynamo_live_before(Arena *arena, const Stacks *stacks, uint32_t index);

// The slots that its frame holds and may still read, at each successor of a break, in the order of
// its parameters. One that is unbound there is a comprehension's variable, which it holds as NULL.
typedef struct {
  Indices after[2]; // by whether the breaking instruction jumped
} FrameLocals;

// `breaks` are the indices of the breaking instructions, in order. Gives one entry for each.
const FrameLocals *dynamo_frame_locals(Arena *arena, const Release *release, const Stacks *stacks,
                                       const Indices *breaks);
