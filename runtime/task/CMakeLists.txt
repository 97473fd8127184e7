r2_sources(r2_runtime platform_r2.cpp PORTABLE scheduler.cpp select.cpp task_group.cpp timers.cpp)
if(NOT R2_TARGET)
    r2_sources(r2_runtime PORTABLE platform_host.cpp)
endif()
