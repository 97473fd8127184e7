r2_sources(r2_runtime load_midi.cpp pcm.cpp speaker.cpp PORTABLE melody.cpp midi.cpp)
