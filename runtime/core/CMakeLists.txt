# For code that every program links and no exception passes. Its frame descriptions serve only backtraces, so
# they go with the debug information.
set(R2_LEAF_OPTIONS -Os -fno-exceptions -fno-asynchronous-unwind-tables -g1 CACHE INTERNAL "")

r2_sources(r2_runtime clock.cpp console.cpp exit.cpp fmt_assert.cpp random.cpp OPTIONS ${R2_LEAF_OPTIONS})
r2_sources(r2_runtime print.cpp OPTIONS -Oz -fno-jump-tables -DNDEBUG -fno-exceptions -fno-rtti -fwhole-program)
r2_sources(r2_runtime
    fmt_library.cpp options.cpp terminate.cpp
    PORTABLE format_error_code.cpp parse_options.cpp result.cpp
    OPTIONS -Os)
