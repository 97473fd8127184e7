r2_sources(r2_net PORTABLE cache.cpp lookup.cpp message.cpp name.cpp OPTIONS -Os)
