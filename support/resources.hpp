// What this process may really use, and what it has used.
#pragma once

#include <cstdint>

namespace seize {

// The defaults of --threads and --memory.
[[nodiscard]] unsigned default_threads();
[[nodiscard]] std::uint64_t default_memory_bytes();

// The CPUs in the affinity mask.
[[nodiscard]] unsigned bound_cpus();

[[nodiscard]] std::uint64_t resident_bytes();
[[nodiscard]] std::uint64_t peak_resident_bytes();

}  // namespace seize
