r2_pytest(test_package DEPENDS packages)
