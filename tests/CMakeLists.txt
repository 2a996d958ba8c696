find_package(Boost REQUIRED COMPONENTS unit_test_framework)

add_library(seize_test_main OBJECT main.cpp)
seize_configure(seize_test_main)
target_link_libraries(seize_test_main PUBLIC Boost::unit_test_framework)

seize_subdirectories()
