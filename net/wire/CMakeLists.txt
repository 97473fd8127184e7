r2_sources(r2_net PORTABLE address.cpp checksum.cpp tcp.cpp)
