r2_pytest(test_toolchain DEPENDS sdk)
