seize_test(qbf seize_families seize_engine)
