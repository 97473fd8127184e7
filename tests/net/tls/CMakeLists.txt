r2_host_program(tls_probe tls_probe.cpp LIBRARIES r2_tls_checked)
r2_pytest(test_tls DEPENDS tls_probe)
