seize_library(qbf seize_formula seize_rules)
