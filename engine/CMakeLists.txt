seize_library(engine seize_packed)
seize_subdirectories()
