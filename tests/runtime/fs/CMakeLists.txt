r2_program(fs_cases api_cases.cpp trap_cases.cpp standard_cases.cpp LIBRARIES r2_test_main)
r2_program(fs_endings endings.cpp)
r2_pytest(test_fs DEPENDS r2run fs_cases fs_endings files)
