r2_host_test(test_http client_test.cpp server_test.cpp url_test.cpp LIBRARIES r2_net)
