r2_host_program(bench_socket_calls calls.cpp LIBRARIES r2_net)
r2_benchmark(bench_socket DEPENDS bench_socket_calls)
