seize_test(experiments seize_sweep)
add_dependencies(test_experiments seize)
target_sources(test_experiments PRIVATE ${PROJECT_SOURCE_DIR}/bench/suite/comparison.cpp)
