# Only what runs for every segment is built for speed.
r2_sources(r2_net PORTABLE
    connection_input.cpp connection_output.cpp scoreboard.cpp sender.cpp tcp_layer.cpp
    OPTIONS ${no_unwinding})
r2_sources(r2_net PORTABLE
    connection.cpp cubic.cpp listener.cpp receiver.cpp syn_cookie.cpp tcp_socket.cpp timer_queue.cpp
    OPTIONS -Os ${no_unwinding})
