// A sweep is a batch over one family (docs/sweep.md). For each size and seed it has a job for the
// stage's sizes, one for a short plain census, and one `solve` for each variant.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/experiments/batch.hpp"

namespace seize::cli {

struct Variant {
  std::string algorithm;
  std::string pruning;
  unsigned threads = 1;

  [[nodiscard]] std::string method() const;  // "bfs, plain"
  [[nodiscard]] std::string name() const;    // "bfs, plain, 2 threads"
  friend bool operator==(const Variant&, const Variant&) = default;
};

struct SweepPlan {
  std::string family;
  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> seeds;
  std::vector<Variant> variants;
  std::optional<std::string> rounds;  // as for solve
  bool optimal = false;
  double census_seconds = 0;  // 0 for no census
};

// A figure that a job may not have got as far as printing.
using Figure = std::optional<double>;

struct SweptRun {
  Variant variant;
  Status status = Status::ok;
  std::string verdict;
  Figure states, rounds, seconds, memory_bytes;
};

struct SweptStage {
  std::int64_t size = 0;
  std::int64_t seed = 0;
  std::string hash;
  Figure tiles, units, state_bits;
  // The product over the player's units of the actions open to each at the start.
  Figure log_branching;
  std::vector<std::uint64_t> census;  // of the rounds that were finished
  Figure census_states;
  bool census_complete = false;
  std::vector<SweptRun> runs;  // those that have a result
};

struct Sweep {
  SweepPlan plan;
  BatchSummary summary;
  std::vector<SweptStage> stages;
  std::set<std::string> sources;  // the versions and processors behind the results
};

// "2..8", "1,2,4", "10..50:10" or "1..64:x2", sorted and without repeats. Throws UserError.
[[nodiscard]] std::vector<std::int64_t> parse_number_list(std::string_view option,
                                                          std::string_view text, std::int64_t least,
                                                          std::int64_t most);

// Runs what has no result yet. Throws UserError.
[[nodiscard]] Sweep run_sweep_jobs(const SweepPlan& plan, BatchOptions options);

// Names a stage that one variant wins and another loses, if there is one.
[[nodiscard]] std::optional<std::string> find_disagreement(const Sweep& sweep);

}  // namespace seize::cli
