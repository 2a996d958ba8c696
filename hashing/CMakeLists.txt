seize_library(hashing seize_support PkgConfig::xxhash)
