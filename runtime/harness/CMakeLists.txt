r2_sources(r2_runtime harness.cpp OPTIONS -Os)
