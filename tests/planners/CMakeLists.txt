seize_test(planners seize_planners nlohmann_json::nlohmann_json)
