r2_host_test(test_midi midi_test.cpp)
r2_program(audio_scenarios scenarios.cpp)
r2_pytest(test_audio_programs DEPENDS r2run audio_scenarios)
