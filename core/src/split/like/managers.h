// Finds the calls that make one of the context managers which TorchDynamo knows. It goes by the
// name of what is called, since nothing is run.
#pragma once

#include "split/like/release.h"

// By instruction: the manager that it makes, or NULL.
const KnownManager **managers_made(Arena *arena, const Release *release, Scope *scope,
                                   const Stacks *stacks);
// By instruction: whether it starts a `with` block whose manager is a known one on every path.
const bool *managers_entered(Arena *arena, const Release *release, Scope *scope, Stacks *stacks);
