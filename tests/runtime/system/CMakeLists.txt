r2_program(system_test system_test.cpp LIBRARIES r2_test_main)
r2_program(system_child child.cpp)
r2_program(system_quiet_child quiet_child.cpp OPTIONS -mno-sse -mno-mmx)
r2_pytest(test_system DEPENDS r2run system_test system_child system_quiet_child)
