r2_program(bench_runner_work work.cpp)
r2_benchmark(bench_runner DEPENDS r2run hello bench_runner_work)
