seize_library(search seize_hashing TBB::tbb)
seize_subdirectories()
