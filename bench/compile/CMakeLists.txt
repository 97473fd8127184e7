r2_benchmark(bench_compile DEPENDS sdk)
