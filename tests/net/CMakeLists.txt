r2_add_subdirectories()
