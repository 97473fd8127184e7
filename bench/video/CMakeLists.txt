r2_program(bench_video_program main.cpp)
r2_benchmark(bench_video DEPENDS r2run bench_video_program)
