r2_host_test(test_sockets test_settings.cpp test_sockets.cpp LIBRARIES r2_net)
