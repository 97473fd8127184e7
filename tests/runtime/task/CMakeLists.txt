r2_host_test(test_task scheduler_test.cpp channel_test.cpp)
r2_target_test(test_task_on_r2 scheduler_test.cpp channel_test.cpp)
r2_program(task_scenarios scenarios.cpp)
r2_pytest(test_task_programs DEPENDS r2run task_scenarios tasks)
