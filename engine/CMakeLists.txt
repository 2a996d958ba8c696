seize_library(engine seize_pruning)
seize_subdirectories()
