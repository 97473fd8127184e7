r2_host_test(test_net_core
    ip_test.cpp parts_test.cpp tcp_data_test.cpp tcp_states_test.cpp transcript.cpp transfer_test.cpp
    wire_test.cpp
    LIBRARIES r2_net OPTIONS -I${PROJECT_SOURCE_DIR}/net)

r2_program(echo_server echo_server.cpp LIBRARIES r2_net)
r2_pytest(test_net_linux_peer DEPENDS r2run echo_server)

include(Fuzzing)
file(GLOB wire_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/net/wire/*.cpp)
file(GLOB stack_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/net/ip/*.cpp ${PROJECT_SOURCE_DIR}/net/tcp/*.cpp)
r2_fuzzer(fuzz_wire fuzz_wire.cpp SOURCES ${wire_sources} net/ip/error.cpp net/ip/reassembler.cpp RUNS 100000)
r2_fuzzer(fuzz_stack fuzz_stack.cpp SOURCES ${wire_sources} ${stack_sources} RUNS 1000)
