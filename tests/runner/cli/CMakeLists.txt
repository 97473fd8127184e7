r2_program(runner_probe probe.cpp OPTIONS -Os)
r2_pytest(test_runner_files test_refusals.py test_save_floppy.py DEPENDS r2run runner_probe)
r2_pytest(test_runner_back_ends test_back_ends.py DEPENDS r2run runner_probe)
r2_pytest(test_runner_real_kernel test_real_kernel.py DEPENDS r2run runner_probe)
