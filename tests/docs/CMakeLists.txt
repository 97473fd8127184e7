r2_pytest(test_docs DEPENDS sdk)
