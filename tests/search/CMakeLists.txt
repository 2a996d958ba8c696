seize_test(search seize_search)
