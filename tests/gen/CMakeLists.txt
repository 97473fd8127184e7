r2_pytest(test_r2gen)
