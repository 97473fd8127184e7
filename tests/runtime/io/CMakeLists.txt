r2_program(io_scenarios scenarios.cpp)
r2_pytest(test_io_programs DEPENDS r2run io_scenarios)
