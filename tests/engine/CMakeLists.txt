seize_test(engine seize_engine)
