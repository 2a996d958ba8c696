seize_subdirectories()
seize_test(pruning seize_pruning_checks nlohmann_json::nlohmann_json)
