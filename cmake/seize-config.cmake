# find_package(seize) gives the target seize::seize, which needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/seize-targets.cmake)
