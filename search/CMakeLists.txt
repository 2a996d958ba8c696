seize_library(search seize_hashing seize_storage TBB::tbb)
seize_subdirectories()
