seize_library(rules seize_support absl::btree absl::flat_hash_map absl::flat_hash_set)
