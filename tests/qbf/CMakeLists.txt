seize_test(qbf seize_families)
