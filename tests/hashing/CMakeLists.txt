seize_test(hashing seize_hashing)
