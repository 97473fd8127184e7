r2_sources(r2_net PORTABLE client.cpp message.cpp OPTIONS -Os)
