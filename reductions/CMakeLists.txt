seize_library(formula seize_support cadical::cadical)
seize_subdirectories()
