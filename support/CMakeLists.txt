seize_library(support fmt::fmt ZLIB::ZLIB LibLZMA::LibLZMA Threads::Threads)
