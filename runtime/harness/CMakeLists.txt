r2_sources(r2_runtime harness.cpp OPTIONS -Os -fno-exceptions -fno-asynchronous-unwind-tables -g1)
