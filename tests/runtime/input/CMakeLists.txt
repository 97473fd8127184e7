r2_host_test(test_key_decoder key_decoder_test.cpp)
r2_program(input_scenarios scenarios.cpp)
r2_pytest(test_input_programs DEPENDS r2run input_scenarios)
