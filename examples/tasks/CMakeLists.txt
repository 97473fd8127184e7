r2_example(tasks main.cpp)
