r2_target_test(test_stdlib language_test.cpp numbers_test.cpp)
r2_target_test(test_libraries libraries_test.cpp)
