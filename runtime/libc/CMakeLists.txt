# Without the last flag the compiler would turn the loops of memset into calls of memset.
r2_sources(r2_runtime memory_functions.cpp OPTIONS -Os -fno-tree-loop-distribute-patterns)
# Nothing that a small program needs may link the unwinder.
r2_sources(r2_runtime descriptor.cpp process.cpp read.cpp time.cpp OPTIONS -Os -fno-exceptions)
r2_sources(r2_runtime open.cpp paths.cpp OPTIONS -Os)
