r2_example(gfxdemo main.cpp)
