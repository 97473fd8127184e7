# The sources are named again so that they are built under the sanitizers.
set(runner ${PROJECT_SOURCE_DIR}/runner)
r2_host_test(test_runner input_test.cpp line_test.cpp storage_test.cpp
    ${runner}/host_folder.cpp ${runner}/input_script.cpp ${runner}/keyboard.cpp ${runner}/options.cpp
    ${runner}/posix.cpp ${runner}/net/line.cpp ${runner}/qemu/floppy_image.cpp
    OPTIONS -I${runner} -Wno-missing-field-initializers)
