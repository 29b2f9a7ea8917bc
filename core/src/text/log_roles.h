#include "log/roles.h"
