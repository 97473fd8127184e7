r2_benchmark(bench_gen)
