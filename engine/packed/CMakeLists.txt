seize_library(packed seize_rules seize_search)
seize_optimise_fully(packed)
