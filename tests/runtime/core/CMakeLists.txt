r2_host_test(test_text text_test.cpp OPTIONS -I${PROJECT_SOURCE_DIR}/runtime)
r2_target_test(test_ordinary ordinary_test.cpp)

r2_program(scenario scenario.cpp)
r2_program(flags flags.cpp OPTIONS -Os)
r2_pytest(test_core DEPENDS r2run scenario flags hello size_console size_puts size_print)
