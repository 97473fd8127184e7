r2_sources(r2_net PORTABLE pacer.cpp OPTIONS -Os)
if(R2_TARGET)
    r2_sources(r2_net card_link.cpp kernel.cpp kernel_platform.cpp kernel_ports.cpp kernel_settings.cpp
                      serial_link.cpp shared_buffer_link.cpp OPTIONS -Os)
else()
    r2_sources(r2_net PORTABLE host_platform.cpp)
endif()
