seize_test(engine seize_engine seize_families)
