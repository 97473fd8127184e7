# Only what runs for every frame is built for speed.
r2_sources(r2_net PORTABLE stack.cpp OPTIONS ${no_unwinding})
r2_sources(r2_net PORTABLE
    byte_ring.cpp datagram_port.cpp datagram_socket.cpp ethernet_link.cpp interface.cpp ip_layer.cpp
    reassembler.cpp secret.cpp
    OPTIONS -Os ${no_unwinding})
r2_sources(r2_net PORTABLE error.cpp OPTIONS -Os)
