r2_pytest(test_bench_table)
