r2_program(call_sequences sequences.cpp OPTIONS -Os)
r2_pytest(test_differential DEPENDS r2run call_sequences)
