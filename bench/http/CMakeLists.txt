r2_program(http_minimal minimal.cpp LIBRARIES r2_net OPTIONS -Os)
r2_program(http_transfer transfer.cpp LIBRARIES r2_tls)
r2_benchmark(bench_http DEPENDS r2run fetch http_minimal http_transfer)
