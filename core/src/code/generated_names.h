// The names that a split makes, ours or TorchDynamo's. Whatever reads a split knows it by them.
#pragma once

#define RESUME_PREFIX "torch_dynamo_resume_in_"
#define SKIP_FLAG "___skip"
#define START_PREFIX "__start_of_"
#define GRAPH_PREFIX "__compiled_fn_"
// Of the global in which TorchDynamo keeps a resume function.
#define RESUME_GLOBAL_PREFIX "__resume_at_"
#define PROLOGUE_FLAG "__is_tracing_resume_prologue"
