r2_debian_source(lwip lwip)
set(lwip_sources
    core/def core/inet_chksum core/init core/ip core/ipv4/etharp core/ipv4/icmp core/ipv4/ip4 core/ipv4/ip4_addr
    core/mem core/memp core/netif core/pbuf core/tcp core/tcp_in core/tcp_out core/timeouts netif/ethernet)
list(TRANSFORM lwip_sources REPLACE "(.+)" "${lwip}/src/\\1.c")
# Vectorised, this is the fastest of its three checksums.
set_property(SOURCE ${lwip}/src/core/inet_chksum.c PROPERTY COMPILE_OPTIONS -O3)

function(add_lwip name timer_interval)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${lwip_sources} lwip/lwip_stack.cpp)
    target_include_directories(${name} SYSTEM PUBLIC ${lwip}/src/include)
    target_include_directories(${name} PUBLIC lwip)
    target_compile_definitions(${name} PUBLIC TCP_TMR_INTERVAL=${timer_interval})
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:C>:-w>)
endfunction()
add_lwip(lwip_stock 250)
if(R2_TARGET)
    add_lwip(lwip_quick 10)
endif()

r2_program(bench_tcp_ours client_ours.cpp LIBRARIES r2_net)
r2_program(bench_tcp_lwip client_lwip.cpp LIBRARIES lwip_stock)
r2_program(bench_tcp_lwip_quick client_lwip.cpp LIBRARIES lwip_quick)
r2_host_program(bench_tcp_cost cost.cpp LIBRARIES r2_net lwip_stock OPTIONS -I${PROJECT_SOURCE_DIR}/net)
r2_benchmark(bench_tcp DEPENDS r2run bench_tcp_ours bench_tcp_lwip bench_tcp_lwip_quick bench_tcp_cost)
