seize_test(sat seize_sat)
