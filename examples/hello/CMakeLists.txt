r2_example(hello main.cpp)
