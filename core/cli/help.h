// What `opsplit --help` prints, made from the catalogue of commands and options.
#pragma once

#include <stdbool.h>

// False if it could not be written.
bool print_help(void);
