// Turns the making of functions and classes into def, class, lambda and the like, with the tree of
// the nested code inside. Code that only helps, such as annotations', becomes the syntax it serves.
#pragma once

#include "decompile/tree/program.h"

// Fills in the program's statements from the body of the code that was asked for.
void definitions_make(Program *program, Body *body);
