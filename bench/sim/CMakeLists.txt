r2_program(bench_sim_program main.cpp)
r2_benchmark(bench_sim DEPENDS r2run bench_sim_program)
