seize_library(families seize_qbf seize_sat)
