#pragma once

#include <limits.h>

// Without it lwIP declares an ssize_t of its own.
#ifndef SSIZE_MAX
#define SSIZE_MAX LONG_MAX
#endif
