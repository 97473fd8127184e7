r2_sources(r2_runtime
    directory.cpp draft.cpp fat_entries.cpp file.cpp level_1.cpp listing.cpp names.cpp open_file.cpp path.cpp
    ranged_file.cpp volume.cpp whole_file.cpp working_directory.cpp
    PORTABLE error.cpp
    OPTIONS -Os)
