r2_sources(r2_runtime display.cpp framebuffer.cpp kernel_font.cpp mode_13h.cpp PORTABLE color.cpp font.cpp frame_pacer.cpp)
# At -O2, GCC 12 does not vectorise a loop of unknown length.
r2_sources(r2_runtime PORTABLE canvas.cpp OPTIONS -fvect-cost-model=dynamic -fno-math-errno)
