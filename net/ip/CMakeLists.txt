r2_sources(r2_net PORTABLE
    byte_ring.cpp datagram_port.cpp datagram_socket.cpp error.cpp ethernet_link.cpp interface.cpp ip_layer.cpp
    reassembler.cpp secret.cpp stack.cpp)
