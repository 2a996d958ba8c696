seize_library(bmc seize_packed seize_cdcl absl::flat_hash_map absl::inlined_vector)
