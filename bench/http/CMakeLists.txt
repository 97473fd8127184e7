r2_program(http_minimal minimal.cpp LIBRARIES r2_net OPTIONS -Os)
