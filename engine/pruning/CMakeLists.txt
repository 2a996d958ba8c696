seize_library(pruning seize_packed seize_relaxation)
seize_subdirectories()
