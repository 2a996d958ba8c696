seize_test(knapsack seize_knapsack hwy::hwy nlohmann_json::nlohmann_json)
