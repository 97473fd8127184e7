r2_library(runtime INCLUDE include)
if(R2_TARGET)
    # The name under which r2-g++ links the runtime into every program.
    set_target_properties(r2_runtime PROPERTIES OUTPUT_NAME r2)
endif()
r2_add_subdirectories()
