// What this process may really use, and what it has used.
//
// The allowance is the least that any of these grants: the machine, the affinity mask, every cgroup
// (v1 or v2) from ours up to the root, the address-space limit and Slurm's variables. Ranks that
// mpirun or srun started on one node share that node's allowance equally, so callers never divide.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>

namespace seize {

// The defaults of --threads and --memory.
[[nodiscard]] unsigned default_threads();
[[nodiscard]] std::uint64_t default_memory_bytes();

// The CPUs in the affinity mask.
[[nodiscard]] unsigned bound_cpus();

[[nodiscard]] std::uint64_t resident_bytes();
[[nodiscard]] std::uint64_t peak_resident_bytes();
// Of another process; 0 if it has ended.
[[nodiscard]] std::uint64_t resident_bytes_of(int process_id);

// Everything that the allowance depends on, so that a test can make up a machine.
struct Surroundings {
  std::string root;  // stands before /proc and /sys
  std::map<std::string, std::string, std::less<>> environment;
  unsigned online_cpus = 1;
  unsigned bound_cpus = 1;
  std::uint64_t physical_bytes = 0;
  std::uint64_t address_space_bytes = std::numeric_limits<std::uint64_t>::max();
};

struct Allowance {
  unsigned cpus = 1;
  std::uint64_t memory_bytes = 0;
};

// A file or variable that is missing or makes no sense sets no limit.
[[nodiscard]] Allowance find_allowance(const Surroundings& surroundings);

}  // namespace seize
