// How `--like` makes one of torch's managers again.
//
// TorchDynamo passes the manager's class across a break, and the resume function calls that with
// constants: for `no_grad()` it is `set_grad_enabled(False)`. opsplit writes the same call, but
// cannot know what a name will stand for. So it passes a *maker*: a small function that takes those
// constants, and repeats the program's own call with the program's own arguments.
#pragma once

#include "code/builder.h"
#include "split/like/release.h"

// With the stack as it is before `call`, pushes the maker. The callable must not be a method pair.
void emit_maker(Builder *builder, const Stacks *stacks, uint32_t call, const KnownManager *manager);
// maker -> manager
void emit_maker_call(Builder *builder, const Stacks *stacks, uint32_t call,
                     const KnownManager *manager);
