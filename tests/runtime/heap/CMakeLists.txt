r2_host_test(test_heap heap_test.cpp OPTIONS -O1 -I${PROJECT_SOURCE_DIR}/runtime)
r2_target_test(test_memory memory_test.cpp)
