seize_test(rules)
