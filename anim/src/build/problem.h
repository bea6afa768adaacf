#pragma once

// Problems start in import, and every later stage adds its own.
#include "import/problem.h"
