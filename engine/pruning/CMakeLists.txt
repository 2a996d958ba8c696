seize_subdirectories()
