r2_pytest(test_fetch test_fetch.py DEPENDS r2run fetch http_minimal)
r2_pytest(test_httpd test_httpd.py DEPENDS r2run httpd)
r2_pytest(test_dish test_dish.py DEPENDS r2run dish)
r2_pytest(test_uploads test_uploads.py DEPENDS r2run sdk)

# Never built: it gives the linter a command line for the test's source.
r2_program(uploads_lint uploads.cpp LIBRARIES r2_tls)
