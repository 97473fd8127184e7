r2_example(snake main.cpp)
