r2_host_test(test_link_parts test_link_parts.cpp LIBRARIES r2_net OPTIONS -I${PROJECT_SOURCE_DIR}/net)

include(Fuzzing)
r2_fuzzer(fuzz_slip fuzz_slip.cpp)

r2_program(net_steps net_steps.cpp LIBRARIES r2_net OPTIONS -Os)
r2_program(net_other_driver other_driver.cpp OPTIONS -mno-sse -mno-mmx)
r2_pytest(test_links DEPENDS r2run net_steps net_other_driver ping)
