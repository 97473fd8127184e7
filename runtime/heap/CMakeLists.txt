# Without the last flag the compiler could turn the body of calloc into a call of calloc.
r2_sources(r2_runtime malloc.cpp PORTABLE heap.cpp OPTIONS ${R2_LEAF_OPTIONS} -fno-builtin-malloc)
r2_sources(r2_runtime memory.cpp OPTIONS -Os)
