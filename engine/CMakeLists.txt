seize_library(engine seize_packed seize_relaxation)
seize_subdirectories()
