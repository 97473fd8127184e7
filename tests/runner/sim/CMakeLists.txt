# Single calls. Running them on the real kernel too keeps level 1 honest.
r2_target_test(test_sim_calls machine_test.cpp files_test.cpp network_test.cpp RUN_OPTIONS --net user)
r2_target_test(test_sim_graphics graphics_test.cpp ON abi3 RUN_OPTIONS --graphics)

# Whole runs.
r2_program(sim_scenarios
    scenarios.cpp scenarios_devices.cpp scenarios_network.cpp scenarios_processes.cpp OPTIONS -g)
r2_pytest(test_sim DEPENDS r2run sim_scenarios)
