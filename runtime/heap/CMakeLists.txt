# Without -fno-builtin the compiler would turn the body of calloc into a call of calloc.
r2_sources(r2_runtime malloc.cpp OPTIONS -Os -fno-exceptions -fno-builtin-malloc)
r2_sources(r2_runtime memory.cpp PORTABLE heap.cpp OPTIONS -Os)
