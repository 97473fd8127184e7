r2_host_test(test_dns test_dns.cpp LIBRARIES r2_net OPTIONS -I${PROJECT_SOURCE_DIR}/net)

include(Fuzzing)
r2_fuzzer(fuzz_dns fuzz_dns.cpp DICTIONARY records.dict
          SOURCES net/dns/lookup.cpp net/dns/message.cpp net/dns/name.cpp net/ip/error.cpp)
