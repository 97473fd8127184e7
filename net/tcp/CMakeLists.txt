r2_sources(r2_net PORTABLE
    connection.cpp connection_input.cpp connection_output.cpp cubic.cpp listener.cpp receiver.cpp scoreboard.cpp
    sender.cpp syn_cookie.cpp tcp_layer.cpp tcp_socket.cpp timer_queue.cpp)
