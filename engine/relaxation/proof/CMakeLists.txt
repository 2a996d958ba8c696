seize_library(refutation seize_relaxation absl::flat_hash_map absl::flat_hash_set absl::inlined_vector
              seize_cdcl)
