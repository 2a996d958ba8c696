seize_program(fuzz_pruning main.cpp seize_pruning_checks)
