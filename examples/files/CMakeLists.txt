r2_example(files main.cpp)
