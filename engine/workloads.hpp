// One kind of search on its own, for so much work, so that numbers of threads can be compared.
#pragma once

#include <atomic>

#include "engine/rules/stage.hpp"
#include "support/budget.hpp"

namespace seize {

// The work done so far, of which the kind of search chooses the unit. Any thread may add to it.
class Quota {
 public:
  // It is met by either.
  Quota(std::uint64_t work, double seconds) : work_(work), seconds_(seconds) {}

  void add(std::uint64_t work) { done_ += work; }
  [[nodiscard]] std::uint64_t done() const { return done_; }
  [[nodiscard]] bool is_met() const { return done_ >= work_ || clock_.seconds() >= seconds_; }

 private:
  std::uint64_t work_;
  double seconds_;
  Stopwatch clock_;
  std::atomic<std::uint64_t> done_ = 0;
};

// Each searches until it ends or the quota is met, on the budget's threads. A limit throws.
using Workload = void (*)(const Stage& stage, Quota& quota, const Budget& budget);

// A whole census of two rounds counts as one.
void bfs_workload(const Stage& stage, Quota& quota, const Budget& budget);
void iddfs_workload(const Stage& stage, Quota& quota, const Budget& budget);
// A whole proof that there is no win in four rounds counts as one. That takes the same keys in any
// order, where a search that is cut short meets dearer or cheaper ones by chance.
void best_first_workload(const Stage& stage, Quota& quota, const Budget& budget);
// It counts the keys that it weighs.
void beam_workload(const Stage& stage, Quota& quota, const Budget& budget);
// A whole `solve`, with its replay, counts as one.
void solve_workload(const Stage& stage, Quota& quota, const Budget& budget);

}  // namespace seize
