r2_sources(r2_runtime key_subscription.cpp keyboard.cpp mouse.cpp PORTABLE key_decoder.cpp)
