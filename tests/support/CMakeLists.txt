seize_test(support)
