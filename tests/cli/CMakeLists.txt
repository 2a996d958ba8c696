seize_test(cli nlohmann_json::nlohmann_json)
add_dependencies(test_cli seize)
