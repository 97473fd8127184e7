r2_host_test(test_http client_test.cpp server_test.cpp url_test.cpp LIBRARIES r2_net)

include(Fuzzing)
r2_debian_source(h2o h2o)
set(parser ${h2o}/deps/picohttpparser)
set(common net/http/error.cpp net/http/text.cpp)
r2_fuzzer(fuzz_http_messages fuzz_messages.cpp
    SOURCES ${common} net/http/body_decoder.cpp net/http/head.cpp net/http/headers.cpp ${parser}/picohttpparser.c
    INCLUDE ${parser} DICTIONARY http.dict RUNS 100000)
r2_fuzzer(fuzz_http_url fuzz_url.cpp
    SOURCES ${common} net/http/request_path.cpp net/http/url.cpp DICTIONARY http.dict RUNS 30000)
