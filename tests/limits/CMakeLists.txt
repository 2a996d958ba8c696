seize_test(limits)
add_dependencies(test_limits seize)
