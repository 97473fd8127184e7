r2_pytest(test_fetch test_fetch.py DEPENDS r2run fetch http_minimal)
r2_pytest(test_httpd test_httpd.py DEPENDS r2run httpd)
r2_pytest(test_dish test_dish.py DEPENDS r2run dish)
