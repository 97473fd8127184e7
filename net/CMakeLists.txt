r2_library(net INCLUDE include LIBRARIES r2_runtime)
target_include_directories(r2_net PRIVATE .)
r2_add_subdirectories()
