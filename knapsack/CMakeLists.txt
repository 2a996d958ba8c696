seize_library(knapsack seize_support)
target_link_libraries(seize_knapsack PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
# The compiler would pack a state's fields into vectors by way of the stack, which stalls the merge.
target_compile_options(seize_knapsack PRIVATE -fno-tree-slp-vectorize)

file(GLOB methods CONFIGURE_DEPENDS dense/*.cpp exact/*.cpp)
target_sources(seize_knapsack PRIVATE ${methods})
# Highway includes this file again for each instruction set.
set_source_files_properties(dense/sweeps.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

seize_subdirectories()
