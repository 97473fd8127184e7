# Nothing that a small program needs may link the unwinder.
r2_sources(r2_runtime clock.cpp console.cpp exit.cpp random.cpp OPTIONS -Os -fno-exceptions)
r2_sources(r2_runtime print.cpp OPTIONS -Os -DNDEBUG -fno-exceptions -fno-rtti -fwhole-program)
r2_sources(r2_runtime fmt_library.cpp options.cpp terminate.cpp PORTABLE parse_options.cpp result.cpp OPTIONS -Os)
