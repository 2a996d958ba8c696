seize_test(api seize::seize)
add_dependencies(test_api seize)
