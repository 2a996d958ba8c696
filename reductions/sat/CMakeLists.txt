seize_library(sat seize_formula seize_rules)
