r2_example(tasks main.cpp OPTIONS -Os)
