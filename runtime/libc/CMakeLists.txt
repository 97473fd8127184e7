# Without the last flag the compiler would turn the loops of memset into calls of memset.
r2_sources(r2_runtime memory_functions.cpp OPTIONS ${R2_LEAF_OPTIONS} -fno-tree-loop-distribute-patterns)
r2_sources(r2_runtime descriptor.cpp process.cpp read.cpp time.cpp times.cpp OPTIONS ${R2_LEAF_OPTIONS})
r2_sources(r2_runtime open.cpp paths.cpp tmpfile.cpp OPTIONS -Os)
