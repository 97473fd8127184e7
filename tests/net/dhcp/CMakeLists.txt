r2_host_test(test_dhcp test_dhcp.cpp LIBRARIES r2_net OPTIONS -I${PROJECT_SOURCE_DIR}/net)

include(Fuzzing)
r2_fuzzer(fuzz_dhcp fuzz_dhcp.cpp DICTIONARY options.dict SOURCES net/dhcp/client.cpp net/dhcp/message.cpp)
