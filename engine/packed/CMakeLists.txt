seize_library(packed seize_rules seize_search)
