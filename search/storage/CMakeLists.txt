seize_library(storage seize_hashing PkgConfig::zstd)
