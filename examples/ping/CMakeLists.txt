r2_example(ping main.cpp LIBRARIES r2_net)
