seize_library(support fmt::fmt Iconv::Iconv ZLIB::ZLIB LibLZMA::LibLZMA Threads::Threads)
