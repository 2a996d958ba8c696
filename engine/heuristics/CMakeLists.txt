seize_library(heuristics seize_bmc)
