# Nothing here may link the unwinder into a program that never throws.
r2_sources(r2_runtime start.cpp OPTIONS -Os -fno-exceptions -fno-asynchronous-unwind-tables -g1)
r2_sources(r2_runtime thread_exit.cpp pthread.cpp unwinder.cpp standard.cpp OPTIONS -Os -fno-exceptions)
