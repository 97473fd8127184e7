r2_sources(r2_runtime executable.cpp mailbox.cpp process.cpp start.cpp system.cpp OPTIONS -Os)
r2_sources(r2_runtime launch.cpp OPTIONS -mno-sse -mno-mmx -minline-all-stringops -fno-jump-tables)
