r2_sources(r2_net PORTABLE address.cpp OPTIONS -Os)
r2_sources(r2_net PORTABLE checksum.cpp OPTIONS ${no_unwinding})
r2_sources(r2_net PORTABLE tcp.cpp OPTIONS -Os ${no_unwinding})
