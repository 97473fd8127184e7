if(R2_TARGET)
    add_custom_target(examples)
endif()
r2_add_subdirectories()
