r2_library(net INCLUDE include LIBRARIES r2_runtime)
target_include_directories(r2_net PRIVATE .)

# For code that no exception passes through. Backtraces still work, from the debug information.
set(no_unwinding -fno-exceptions -fno-asynchronous-unwind-tables -g1)
r2_add_subdirectories()
