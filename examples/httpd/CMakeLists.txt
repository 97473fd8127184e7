r2_example(httpd main.cpp LIBRARIES r2_net)
