r2_host_test(test_arguments arguments_test.cpp)
r2_program(lifetime lifetime.cpp)
r2_pytest(test_start DEPENDS r2run lifetime)
