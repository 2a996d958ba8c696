seize_library(rules seize_support)
