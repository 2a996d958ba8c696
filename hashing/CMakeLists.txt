seize_library(hashing seize_support PkgConfig::xxhash)
seize_optimise_fully(hashing)
