r2_host_program(tls_probe tls_probe.cpp LIBRARIES r2_tls_checked)
r2_pytest(test_tls DEPENDS tls_probe)

if(NOT R2_TARGET)
    include(Fuzzing)
    r2_debian_source(mbedtls mbedtls)
    r2_fuzzer(fuzz_tls_roots fuzz_roots.cpp
        INCLUDE ${mbedtls}/include ${mbedtls}/3rdparty/everest/include SEEDS seeds
        LINK $<TARGET_FILE:r2_tls_checked> $<TARGET_FILE:r2_net_checked> $<TARGET_FILE:r2_runtime_checked>)
endif()
