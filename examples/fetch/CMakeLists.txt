r2_example(fetch main.cpp LIBRARIES r2_tls)
