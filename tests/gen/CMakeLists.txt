r2_pytest(test_r2gen)
r2_host_test(test_linux_calls linux_calls.cpp LIBRARIES linux64_abi)
