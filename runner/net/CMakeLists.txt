find_library(SLIRP_LIBRARY slirp REQUIRED)

add_library(r2run_net STATIC host_network.cpp line.cpp pcap.cpp serial.cpp slirp.cpp tap.cpp)
target_link_libraries(r2run_net PUBLIC r2run_common PRIVATE ${SLIRP_LIBRARY})
