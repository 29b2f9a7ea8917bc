// Where TorchDynamo would not resume if tracing failed, and why.
#pragma once

#include "split/like/release.h"

// By instruction of the original code: the reason, or NULL where it would resume. `carries_blocks`
// says that the split will not re-enter torch's managers, which is a difference worth a remark too.
const char **dynamo_verdicts(Arena *arena, const Release *release, Scope *scope, Stacks *stacks,
                             bool carries_blocks);
