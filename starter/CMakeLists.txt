cmake_minimum_required(VERSION 3.25)
project(greeter CXX)

find_package(r2 REQUIRED)

r2_add_executable(greeter src/main.cpp src/greeting.cpp)
r2_add_floppy(floppy PROGRAM greeter ARGUMENTS world)

enable_testing()
r2_add_executable(tests tests/greeting_test.cpp src/greeting.cpp)
target_include_directories(tests PRIVATE src)
target_link_libraries(tests PRIVATE r2::catch2_main)
add_test(NAME tests COMMAND tests)
