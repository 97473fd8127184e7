r2_sources(r2_runtime ports.cpp serial_port.cpp)
