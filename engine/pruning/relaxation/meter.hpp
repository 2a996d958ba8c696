// Bounds the work and memory of an analysis that is allowed to give up.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

#include "support/budget.hpp"

namespace seize::pruning::relaxation {

// The allowance is spent, or the budget has stopped.
class GaveUp : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the relaxation gave up"; }
};

// Counts steps, each about one tile looked at. Any thread may call `spend`.
class Meter {
 public:
  Meter(const Budget& budget, std::uint64_t allowance) : budget_(budget), allowance_(allowance) {}

  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

  // Throws GaveUp. It reads the clock, so report steps in batches.
  void spend(std::uint64_t steps) {
    const std::uint64_t spent = (steps_ += steps) - renewed_at_;
    if (spent > allowance_ || budget_.stopped()) throw GaveUp();
  }
  // Starts a whole allowance afresh.
  void renew() { renewed_at_ = steps_; }

 private:
  const Budget& budget_;
  std::uint64_t allowance_;
  std::uint64_t renewed_at_ = 0;
  std::atomic<std::uint64_t> steps_ = 0;
};

// Memory charged to a budget for as long as the Lease lives.
class Lease {
 public:
  explicit Lease(const Budget& budget) : budget_(budget) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { budget_.refund(bytes_); }

  // Throws MemoryExhausted. It charges ahead, so it is cheap to call for each new element.
  void cover(std::uint64_t bytes) {
    if (bytes <= bytes_) return;
    const std::uint64_t more = bytes - bytes_ + bytes / 4;
    budget_.charge(more);
    bytes_ += more;
  }

 private:
  const Budget& budget_;
  std::uint64_t bytes_ = 0;
};

}  // namespace seize::pruning::relaxation
