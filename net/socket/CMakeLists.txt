r2_sources(r2_net
    PORTABLE addressing.cpp attached.cpp blocking.cpp engine.cpp format.cpp ping.cpp port_claims.cpp resolve.cpp
             stack.cpp tcp_stream.cpp udp_socket.cpp
    OPTIONS -Os)
